import { useAnswer } from "../answer";
import { Await } from "../parts/await";
import { Sheet } from "../parts/sheet";
import type { Comparison } from "./wire";

export function ComparePanel() {
  return (
    <Await answer={useAnswer<Comparison>("comparison")}>
      {({ blocks }) => <Sheet panel="Compare" blocks={blocks} otherwise="There is nothing to compare." />}
    </Await>
  );
}
