import { percent } from "../human";
import { Empty } from "../parts/await";
import { Bar } from "../parts/cells";
import { Section } from "../parts/table";
import type { Efficiency, Factors, Report } from "./report";

/** Below this, POP calls a factor worth a look. */
const ACCEPTABLE = 0.8;

interface Factor {
  name: string;
  value: number;
  meaning: string;
  parts?: Factor[];
}

/** `who` is what the factors compare, and `second` the name of the factor beside load balance. */
function split(name: string, meaning: string, factors: Factors, who: string, second: string, ofSecond?: Factor[]): Factor {
  return {
    name,
    meaning,
    value: factors.parallel,
    parts: [
      { name: "Load balance", value: factors.load_balance, meaning: `The mean useful time, as a share of the busiest ${who}'s` },
      {
        name: second,
        value: factors.communication,
        meaning: `The share of its time that even the busiest ${who} was useful`,
        parts: ofSecond,
      },
    ],
  };
}

/** In a hybrid run, OpenMP's factors are what remains of the whole after MPI's. */
function threadsBeyondRanks({ parallel, load_balance, communication }: Factors): Factor {
  const meaning = (factor: string) => `The whole run's ${factor}, divided by MPI's. It can exceed 100%`;
  return {
    name: "OpenMP",
    value: parallel,
    meaning: "What the threads within each rank keep of MPI's efficiency",
    parts: [
      { name: "Load balance", value: load_balance, meaning: meaning("load balance") },
      { name: "Synchronisation", value: communication, meaning: meaning("communication") },
    ],
  };
}

function treesOf(efficiency: Efficiency): Factor[] {
  const { mpi, openmp, serialisation, transfer } = efficiency;
  const network =
    serialisation === undefined || transfer === undefined
      ? undefined
      : [
          {
            name: "Serialisation",
            value: serialisation,
            meaning: "What it would be on an ideal network, where ranks still wait for each other",
          },
          { name: "Transfer", value: transfer, meaning: "The run's length on an ideal network, over the real one" },
        ];
  const whole = (who: string, second: string, ofSecond?: Factor[]) =>
    split("Parallel efficiency", "The share of the time that went on useful work", efficiency, who, second, ofSecond);
  const trees: Factor[] = [];
  if (!openmp) trees.push(whole("rank", "Communication", network));
  else if (!mpi) trees.push(whole("thread", "Synchronisation"));
  else {
    trees.push(
      whole("thread", "Communication"),
      split("MPI", "The same for ranks, as if all time outside MPI were useful", mpi, "rank", "Communication", network),
      threadsBeyondRanks(openmp),
    );
  }
  return trees;
}

function Tree({ factors }: { factors: Factor[] }) {
  return (
    <ul>
      {factors.map(({ name, value, meaning, parts }) => (
        <li>
          <div class={value < ACCEPTABLE ? "factor low" : "factor"}>
            <span>{name}</span>
            <b>{percent(value)}</b>
            <Bar
              whole={1}
              parts={[{ seconds: Math.min(1, value), color: value < ACCEPTABLE ? "var(--signal)" : "var(--work)" }]}
            />
            <span class="muted">{meaning}</span>
          </div>
          {parts && <Tree factors={parts} />}
        </li>
      ))}
    </ul>
  );
}

export function EfficiencyPanel({ report: { efficiency } }: { report: Report }) {
  if (!efficiency) return <Empty>No team of threads ran here, and no rank was between MPI_Init and MPI_Finalize.</Empty>;
  const { openmp } = efficiency;
  return (
    <Section
      title="Efficiency"
      note="POP's metrics. Each is the product of those under it. The mark is at 80%, which is usually thought acceptable."
    >
      <div class="efficiency">
        <Tree factors={treesOf(efficiency)} />
        {openmp && (
          <p>
            Serial code costs {percent(1 - openmp.serial_regions)} of the threads' time, and waiting inside parallel regions{" "}
            {percent(1 - openmp.parallel_regions)}.
          </p>
        )}
      </div>
    </Section>
  );
}
