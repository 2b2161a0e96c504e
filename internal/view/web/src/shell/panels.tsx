import { useRef, useState } from "preact/hooks";
import { seconds, span } from "../human";
import { isSaved } from "../source";
import { chosenCode, chosenWait, selected, tab } from "../state";
import { WaitDetails } from "../timeline";
import { useKey } from "./keys";
import { Splitter } from "./splitter";
import type { Tab } from "./tabs";

export function Panels({ tabs }: { tabs: Tab[] }) {
  const place = Math.max(
    0,
    tabs.findIndex(({ id }) => id === tab.value),
  );
  const current = tabs[place];
  // Causes and Blame leave most of the screen to the timeline, and the other panels need more. Each keeps the height that the user gave it.
  const size = current?.isCompact ? "compact" : "tall";
  const [heights, setHeights] = useState<{ compact?: number; tall?: number }>({});
  const pane = useRef<HTMLDivElement>(null);
  const step = (by: number) => {
    const next = tabs.at((place + by) % tabs.length);
    if (next) tab.value = next.id;
    if (document.activeElement?.role === "tab") document.getElementById(`tab-${next?.id}`)?.focus();
  };
  useKey("]", () => step(1));
  useKey("[", () => step(-1));
  const onArrow = (event: KeyboardEvent) => {
    const by = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
    if (!by) return;
    event.stopPropagation();
    step(by);
  };
  return (
    <>
      <nav class="tab-bar">
        <div role="tablist" aria-label="Answers" onKeyDown={onArrow}>
          {tabs.map(({ id, title }) => (
            <button
              type="button"
              role="tab"
              key={id}
              id={`tab-${id}`}
              aria-selected={id === current?.id}
              tabIndex={id === current?.id ? 0 : -1}
              onClick={() => (tab.value = id)}
            >
              {title}
            </button>
          ))}
        </div>
        <Coverage tab={current} />
      </nav>
      <div class={`panel-row ${size}`} ref={pane} style={{ height: heights[size] === undefined ? "" : `${heights[size]}px` }}>
        <div class="panel" role="tabpanel" aria-labelledby={`tab-${current?.id}`}>
          {current?.content}
        </div>
        {/* Here it takes no room from the timeline, so nothing moves under the pointer that has just chosen it. */}
        {chosenWait.value && (
          <aside class="details-slot" aria-label="The chosen wait">
            <WaitDetails />
          </aside>
        )}
      </div>
      <Splitter above={pane} onResize={(height) => setHeights({ ...heights, [size]: height })} />
    </>
  );
}

function invitation(tab?: Tab): string {
  if (tab?.id === "compare") return "The rest of the page shows A.";
  if (tab?.isCompact && !chosenCode.value) return "Choose one to see it on the timeline.";
  return isSaved || tab?.ignoresRange ? "" : "Drag over the strip to select a part.";
}

/** Says which part of the run the panel covers. */
function Coverage({ tab }: { tab?: Tab }) {
  const range = selected.value;
  if (!range) return <span class="coverage muted">The whole run. {invitation(tab)}</span>;
  const exception = isSaved ? "A saved page has tables only for the whole run" : tab?.ignoresRange && "This is for the whole run";
  return (
    <span class="coverage">
      {exception && <span class="warning">{exception}, and not for </span>}
      <button type="button" class="chip" title="Back to the whole run (Escape)" onClick={() => (selected.value = null)}>
        {exception ? "" : "Only "}
        {span(range.from, range.to)} ({seconds(range.to - range.from)}) <span aria-hidden="true">×</span>
      </button>
    </span>
  );
}
