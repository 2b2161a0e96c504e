import { useAnswer } from "../answer";
import { count, plural } from "../human";
import { leaveOnEscape } from "../shell/keys";
import { isSaved } from "../source";
import { overlay, search, sort, visible } from "../state";
import { layout } from "./data/answers";
import { zoomBy } from "./input/keyboard";
import { findNext, matchNumber, namedRows, searchError } from "./input/searching";
import { scrollTo } from "./rows";
import { corePart, withEnds } from "./viewport";
import type { Matches } from "./wire";

function Search() {
  const text = search.value.trim();
  const { value, error = searchError.value } = useAnswer<Matches>(
    "search",
    text && !isSaved ? { text, loaded: layout.value?.loading === false } : null,
  );
  const total = namedRows.value.length + (value?.occurrences ?? 0);
  const all = total === 1 ? "1 match" : `${total ? count(total) : "No"} matches`;
  const found = matchNumber.value === undefined ? all : `${count(matchNumber.value + 1)} of ${count(total)}`;
  const onKey = (event: KeyboardEvent) => {
    if (event.key === "Enter") findNext(event.shiftKey ? "previous" : "next");
    leaveOnEscape(event, search);
  };
  return (
    <search>
      <input
        type="search"
        list="timeline-matches"
        placeholder="Find a function, wait or row"
        aria-label="Find a function, region, mark, wait or thread"
        value={search.value}
        onInput={(event) => {
          search.value = event.currentTarget.value;
        }}
        onKeyDown={onKey}
      />
      <datalist id="timeline-matches">
        {value?.matches.map(({ name, kind, count }) => (
          <option key={kind + name} value={name} label={plural(count, kind)} />
        ))}
      </datalist>
      {text && (
        <>
          <button
            type="button"
            aria-label="Previous match"
            title="Previous match (Shift+N)"
            disabled={!total}
            onClick={() => findNext("previous")}
          >
            ‹
          </button>
          <button type="button" aria-label="Next match" title="Next match (N)" disabled={!total} onClick={() => findNext("next")}>
            ›
          </button>
          <output class="muted">{error?.message ?? ((value || isSaved) && found)}</output>
        </>
      )}
      {text && isSaved && (
        <output class="muted">A saved page steps only through rows' names, and marks the rest in open rows</output>
      )}
    </search>
  );
}

export function Toolbar() {
  return (
    <div class="timeline-toolbar">
      <Search />
      <select
        aria-label="Order of the rows"
        value={sort.value}
        onChange={(event) => {
          sort.value = event.currentTarget.value;
          scrollTo(0);
        }}
      >
        <option value="">In order</option>
        <option value="waiting">Most waiting first</option>
        <option value="working">Most working first</option>
      </select>
      <button
        type="button"
        aria-pressed={overlay.value}
        title="The chain of work that made the run as long as it was (P)"
        onClick={() => {
          overlay.value = !overlay.value;
        }}
      >
        Critical path
      </button>
      <span class="joined">
        <button type="button" aria-label="Zoom in" title="Zoom in (W, or the wheel)" onClick={() => zoomBy(1 / 2)}>
          +
        </button>
        <button
          type="button"
          aria-label="Zoom out"
          title="Zoom out (S, or the wheel)"
          disabled={!visible.value}
          onClick={() => zoomBy(2)}
        >
          −
        </button>
        <button
          type="button"
          title="Zoom all the way out (0)"
          disabled={!visible.value}
          onClick={() => {
            visible.value = null;
          }}
        >
          Fit
        </button>
      </span>
      {corePart.value && (
        <button
          type="button"
          aria-pressed={withEnds.value}
          title="Also show the time of MPI's start and end, or that whose events did not fit in --max-size"
          onClick={() => {
            [withEnds.value, visible.value] = [!withEnds.value, null];
          }}
        >
          Whole run
        </button>
      )}
    </div>
  );
}
