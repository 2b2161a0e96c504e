import { useRef } from "preact/hooks";
import { keys as timelineKeys } from "../timeline";
import { useKey } from "./keys";

const pageKeys: [keys: string, does: string][] = [
  ["[ ]", "The previous or next panel"],
  ["↑ ↓ Enter", "Go through a table, or the causes, and choose one"],
  ["/", "Search"],
  ["Escape", "Let go of the wait, then the cause, then the range"],
  ["T", "Light or dark"],
  ["?", "This help"],
];

const terms = [
  ["Lost time", "Core time that was idle while the program had work to do."],
  ["Cause", "One thing to fix: a function with all that it calls, or a command. The one that saves most comes first."],
  ["Blame", "The same time by innermost function: what the others were waiting for, and not where they waited."],
  ["Waiting", "A thread waits for another thread or process. That costs nothing if all cores are busy."],
  ["Blocked", "A thread waits for the outside: a file, a pipe, a socket or the clock."],
  ["Off-cpu", "A thread has work but no CPU: it is preempted, paging or in a system call."],
];

function Definitions({ title, rows, areKeys }: { title: string; rows: readonly (readonly string[])[]; areKeys?: boolean }) {
  return (
    <section>
      <h2>{title}</h2>
      <dl>
        {rows.map(([term, meaning]) => (
          <>
            <dt>{areKeys ? <kbd>{term}</kbd> : term}</dt>
            <dd>{meaning}</dd>
          </>
        ))}
      </dl>
    </section>
  );
}

export function Help() {
  const dialog = useRef<HTMLDialogElement>(null);
  const open = () => dialog.current?.showModal();
  useKey("?", open);
  return (
    <>
      <button type="button" title="Keys and terms (?)" onClick={open}>
        Help
      </button>
      <dialog class="help" ref={dialog} aria-label="Help" closedby="any">
        <div>
          <Definitions title="Reading the page" rows={terms} />
          <Definitions title="Anywhere" rows={pageKeys} areKeys />
        </div>
        <Definitions title="The timeline" rows={timelineKeys} areKeys />
        <form method="dialog">
          <span class="muted">The address holds the view: copy it to return here, and go Back to undo a choice.</span>
          <button type="submit">Close</button>
        </form>
      </dialog>
    </>
  );
}
