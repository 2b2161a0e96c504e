import type { Signal } from "@preact/signals";
import { useState } from "preact/hooks";
import { useAnswer } from "../answer";
import { Name } from "../parts/cells";
import { isSaved } from "../source";
import { type Family, familyOf } from "../theme";
import { Outcome } from "./prediction";
import type { Report } from "./report";
import { balanced, cuts, idealNetwork, removed, unlocked, unspun } from "./state";
import type { Stacks } from "./wire";

/** A saved page holds predictions for this many functions, in these steps and one at a time. See answers/snapshot.go. */
const SAVED = { functions: 3, step: 50 };
const MOST_FIXES = 3;
/** Less than this share of the run is not worth a switch. */
const LEAST_WAITING = 0.005;

const nameOf = (cut: string) => cut.slice(0, cut.lastIndexOf("="));

function percentOf(name: string): number {
  return Number.parseFloat(cuts.value.find((cut) => nameOf(cut) === name)?.slice(name.length + 1) ?? "0");
}

function setCut(name: string, percent: number) {
  const others = isSaved ? [] : cuts.value.filter((cut) => nameOf(cut) !== name);
  cuts.value = percent ? [...others, `${name}=${percent}%`] : others;
}

export function WhatIfPanel({ report, candidates }: { report: Report; candidates: string[] }) {
  const [added, setAdded] = useState<string[]>([]);
  const offered = isSaved ? candidates.slice(0, SAVED.functions) : candidates;
  const names = new Set([...offered, ...added, ...cuts.value.map(nameOf)]);
  const add = (name: string) => {
    setAdded([...added, name]);
    setCut(name, 50);
  };
  const remove = (name: string) => {
    setAdded(added.filter((other) => other !== name));
    setCut(name, 0);
  };
  return (
    <div class="columns">
      <div class="suppose">
        <h2>Suppose that this code, and all that it calls, took less time</h2>
        {[...names].map((name) => (
          <label key={name} class="cut">
            <Name text={name} />
            <input
              type="range"
              step={isSaved ? SAVED.step : 5}
              value={percentOf(name)}
              onInput={(event) => {
                if (!offered.includes(name)) setAdded([...new Set([...added, name])]);
                setCut(name, event.currentTarget.valueAsNumber);
              }}
            />
            <span class={percentOf(name) ? "" : "muted"}>{percentOf(name) ? `${percentOf(name)}% less` : "as it is"}</span>
            {!offered.includes(name) && (
              <button type="button" class="plain" aria-label={`Remove ${name}`} title="Remove it" onClick={() => remove(name)}>
                ×
              </button>
            )}
          </label>
        ))}
        {isSaved ? (
          <p class="muted">
            This saved page holds only these predictions. <code>holdup view</code> on the trace gives any.
          </p>
        ) : (
          <>
            <OtherName report={report} onAdd={add} />
            <Fixes report={report} />
          </>
        )}
      </div>
      <div class="stack">
        <Outcome />
      </div>
    </div>
  );
}

function OtherName({ report, onAdd }: { report: Report; onAdd(name: string): void }) {
  const [typed, setTyped] = useState("");
  const known = new Set([...report.profile.map((row) => row.function), ...report.regions.map((row) => row.name)]);
  const submit = (event: Event) => {
    event.preventDefault();
    if (typed.trim()) onAdd(typed.trim());
    setTyped("");
  };
  return (
    <form onSubmit={submit}>
      <input
        type="text"
        list="known-names"
        placeholder="Another function or region"
        aria-label="Another function or region"
        value={typed}
        onInput={(event) => setTyped(event.currentTarget.value)}
      />{" "}
      <button type="submit">Add</button>
      <datalist id="known-names">
        {[...known]
          .filter((name) => name.includes(typed))
          .slice(0, 50)
          .map((name) => (
            <option value={name} />
          ))}
      </datalist>
    </form>
  );
}

/** The user's innermost functions in which threads spun, each with its seconds of waiting. */
function spinLoops(stacks?: Stacks): [name: string, seconds: number][] {
  const WAITED = 2;
  const spinning = (stacks?.flames ?? []).filter((flame) => flame.kinds[WAITED] === "spin" && !flame.system);
  return spinning.flatMap((flame, i) =>
    (spinning[i + 1]?.depth ?? 0) > flame.depth ? [] : [[flame.function, flame.seconds[WAITED]]],
  );
}

function Fixes({ report }: { report: Report }) {
  const leading = (waits: [name: string, seconds: number][]) =>
    waits
      .filter(([name, seconds]) => name && seconds > report.wall_seconds * LEAST_WAITING)
      .sort((a, b) => b[1] - a[1])
      .slice(0, MOST_FIXES)
      .map(([name]) => name);
  const objects = (family: Family) =>
    report.objects
      .filter((object) => familyOf(object.kind) === family)
      .map((object): [string, number] => [object.name, object.wait_seconds]);
  const locks = leading(objects("lock"));
  const barriers = leading([
    ...objects("barrier"),
    ...report.parallel_regions.map((region): [string, number] => [region.function, region.barrier_seconds]),
    ...(report.mpi?.calls ?? []).map((call): [string, number] => [call.name, call.collective_seconds]),
  ]);
  const wastes = leading(
    report.blame
      .filter(({ kind }) => familyOf(kind) === "wasted" && kind !== "spin")
      .map((row) => [`${row.kind}=${row.function}`, row.lost_seconds]),
  );
  const stacks = useAnswer<Stacks>("stacks", report.blame.some(({ kind }) => kind === "spin") ? {} : null).value;
  return (
    <>
      <Choices among={leading(spinLoops(stacks))} chosen={unspun} saying="Nobody spins in" />
      <Choices among={wastes} chosen={removed} saying="No CPU time is lost to" />
      <Choices among={barriers} chosen={balanced} saying="All have the same work before" />
      <Choices among={locks} chosen={unlocked} saying="Nobody waits for the lock" />
      {report.mpi && (
        <label>
          <input
            type="checkbox"
            checked={idealNetwork.value}
            onChange={(event) => (idealNetwork.value = event.currentTarget.checked)}
          />
          Messages take no time to transfer
        </label>
      )}
    </>
  );
}

function Choices({ among, chosen, saying }: { among: string[]; chosen: Signal<readonly string[]>; saying: string }) {
  const toggle = (name: string) => {
    chosen.value = chosen.value.includes(name) ? chosen.value.filter((other) => other !== name) : [...chosen.value, name];
  };
  return [...new Set([...among, ...chosen.value])].map((name) => (
    <label key={name}>
      <input type="checkbox" checked={chosen.value.includes(name)} onChange={() => toggle(name)} />
      {saying} <Name text={chosen === removed ? name.replace("=", " in ") : name} />
    </label>
  ));
}
