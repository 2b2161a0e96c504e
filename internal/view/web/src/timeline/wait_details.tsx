import { useState } from "preact/hooks";
import { seconds } from "../human";
import type { Code } from "../panels/report";
import { Prose, sentence } from "../parts/await";
import { Place } from "../parts/cells";
import { chosenCode, chosenWait } from "../state";
import { familyOf } from "../theme";
import { explanation, followed, layout } from "./data/answers";
import type { Link, Wait } from "./explained";
import { extentOf, fitChosen, follow, select } from "./input/actions";
import { instant, opening, threadName } from "./names";
import { chainEnd, deedOf, doing, outcomeOf, titleOf } from "./story";
import { Swatch } from "./swatch";
import type { Layout } from "./wire";

const MOST_CAUSES = 4;
const MOST_STEPS = 3;

function At({ code }: { code: Code }) {
  return (
    <>
      <code>{code.function}</code> <Place code={code} />
    </>
  );
}

function Causes({ wait }: { wait: Wait }) {
  const causes = wait.causes.filter((cause, i) => i === 0 || (i < MOST_CAUSES && cause.seconds > wait.seconds / 200));
  const hasSeveralKinds = causes.some(({ kind }) => kind !== causes[0]?.kind);
  return (
    <>
      <h3>Charged to</h3>
      {causes.map((cause) => (
        <div
          key={cause.kind + cause.module + cause.function}
          class="wait-cause"
          style={{ "--share": `${(100 * cause.seconds) / wait.seconds}%` }}
        >
          <span>
            <button
              type="button"
              class="link"
              disabled={cause.kind === "launch"}
              title="Light up all waits that this code caused"
              onClick={() => {
                chosenCode.value = { kind: cause.kind, function: cause.function, module: cause.module ?? "" };
              }}
            >
              <code>{cause.function}</code>
            </button>{" "}
            <Place code={cause} /> {hasSeveralKinds && <span class="muted">{cause.kind}</span>}
          </span>
          <span>{seconds(cause.seconds)}</span>
        </div>
      ))}
    </>
  );
}

function Step({ wait, link, isRoot, layout }: { wait: Wait; link: Link; isRoot: boolean; layout: Layout }) {
  const { words, code } = doing(link);
  return (
    <li class={isRoot ? "root" : undefined} aria-current={followed.value === link}>
      <button
        type="button"
        class="link who"
        title={link.stalled ? "Go to its own wait (C)" : "Go to what it ran (C)"}
        onClick={() => follow(link)}
      >
        {opening(threadName(layout, link.thread))}
      </button>{" "}
      {deedOf(layout, wait, link)}
      {link.code.function !== "<unknown>" && (
        <>
          {" "}
          in <At code={link.code} />
        </>
      )}
      <div>
        <span class="muted">{words}</span> {code && <At code={code} />}
      </div>
    </li>
  );
}

/** A long chain shows its first and last links, since the root cause is what matters. */
function Chain({ wait, layout }: { wait: Wait; layout: Layout }) {
  const [isWhole, setWhole] = useState(false);
  const { chain } = wait;
  const end = chainEnd(wait);
  const steps = chain.map((link, i) => (
    <Step
      key={`${link.thread} ${link.end_seconds}`}
      wait={wait}
      link={link}
      isRoot={i === chain.length - 1 && !end}
      layout={layout}
    />
  ));
  if (chain.length > MOST_STEPS && !isWhole) {
    const middle = (
      <li>
        <button type="button" class="link" onClick={() => setWhole(true)}>
          {chain.length - 2} more waits, each for the next
        </button>
      </li>
    );
    steps.splice(1, chain.length - 2, middle);
  }
  return (
    <section>
      <h3>{chain.length > 1 ? "On to the root cause" : "Because"}</h3>
      <ol class="wait-chain">{steps}</ol>
      {end && <p class="warning">{end}</p>}
    </section>
  );
}

function Explained({ wait, layout }: { wait: Wait; layout: Layout }) {
  const outcome = outcomeOf(wait);
  return (
    <div class="wait-body">
      <section>
        <p>
          {opening(threadName(layout, wait.thread))}, from {instant(wait.begin_seconds, wait.seconds / 10)}
          {wait.ending !== "unrecorded" && (
            <>
              , in <At code={wait.code} />
            </>
          )}
        </p>
        {(wait.object || wait.call) && (
          <p>
            <span class="muted">{wait.object ? "Object" : "Call"}</span> <code>{wait.object || wait.call}</code>
          </p>
        )}
        {outcome && <p>{outcome}</p>}
        {wait.causes.length > 0 && <Causes wait={wait} />}
        {wait.ending !== "unrecorded" && (
          <>
            <h3>Stack</h3>
            <ol class="wait-stack">
              {wait.stack.map((frame, depth) => (
                <li key={depth} class={frame.system ? "muted" : undefined}>
                  <At code={frame} />
                </li>
              ))}
            </ol>
          </>
        )}
      </section>
      {wait.chain.length > 0 && <Chain wait={wait} layout={layout} />}
    </div>
  );
}

export function WaitDetails() {
  const { value: wait, error } = explanation.value;
  return (
    <div class="wait-details" aria-busy={!wait && !error}>
      <header>
        <h2>
          {wait ? (
            <Swatch
              of={wait.ending === "outside" ? "blocked" : familyOf(wait.kind)}
            >{`${titleOf(wait)}, ${seconds(wait.seconds)}`}</Swatch>
          ) : (
            "Wait"
          )}
        </h2>
        {wait && (
          <>
            <button type="button" title="Zoom to it and its causes (F)" onClick={fitChosen}>
              Zoom to it
            </button>
            <button type="button" title="Recompute the tables for its time" onClick={() => select(extentOf(wait))}>
              Select its time
            </button>
          </>
        )}
        <button
          type="button"
          aria-label="Close"
          title="Close (Escape)"
          onClick={() => {
            chosenWait.value = null;
          }}
        >
          ×
        </button>
      </header>
      {error && (
        <p role="alert">
          <Prose text={sentence(error.message)} />
        </p>
      )}
      {wait && layout.value ? (
        <Explained wait={wait} layout={layout.value} />
      ) : (
        !error && <p class="muted lingering">Following its causes…</p>
      )}
    </div>
  );
}
