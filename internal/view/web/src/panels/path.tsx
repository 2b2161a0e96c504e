import { Sheet } from "../parts/sheet";
import { overlay } from "../state";
import type { Block } from "./wire";

export function PathPanel({ blocks }: { blocks: Block[] }) {
  const toggle = () => {
    overlay.value = !overlay.value;
  };
  return (
    <div class="stack">
      <div class="toolbar">
        <span class="muted">The chain of work that set the run's length. Making other code faster seldom shortens the run.</span>
        <button type="button" class="last" aria-pressed={overlay.value} onClick={toggle}>
          Show it on the timeline
        </button>
      </div>
      <div class="scroll">
        <Sheet panel="Critical path" blocks={blocks} otherwise="Nothing was recorded here, so there is no critical path." />
      </div>
    </div>
  );
}
