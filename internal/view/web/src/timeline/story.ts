// A wait and its chain in words, for the details and for a screen reader.
import { seconds } from "../human";
import type { Code } from "../panels/report";
import type { Link, Stall, Wait } from "./explained";
import { capitalized, instant, opening, threadName } from "./names";
import type { Layout } from "./wire";

const titles: Record<string, string> = {
  pool: "No parallel work",
  unrecorded: "Not recorded",
  transfer: "Transfer",
  gpu: "Waiting for the GPU",
  launch: "Stream with nothing to run",
  spin: "Spinning",
};

export function titleOf({ kind, ending }: Wait): string {
  return titles[kind] ?? (ending === "outside" ? `Blocked: ${kind}` : `${capitalized(kind.replace("-", " "))} wait`);
}

const endings: Record<Wait["ending"], string> = {
  released: "",
  "timed-out": "It timed out: no thread ended it.",
  never: "It never ended.",
  anyone: "No particular thread ended it, so it is charged to what its process ran meanwhile.",
  outside: "It was blocked on the outside, and waited for no other thread.",
  unrecorded: "Recording was paused here, or its events are missing.",
  unknown: "The trace does not show what ended it.",
};

/** How a wait ended, and which part of it was not spent waiting for anyone. */
export function outcomeOf(wait: Wait): string {
  const { seconds: all, transfer_seconds: transfer, wake_up_seconds: wakeUp } = wait;
  const rest = all - transfer;
  const sentences = [endings[wait.ending]];
  if (transfer > 0 && rest < all / 1e6) sentences.push("No rank was late: the time went to moving the data.");
  else if (transfer > 0)
    sentences.push(`It waited ${seconds(rest)} for another rank, and moving the data took ${seconds(transfer)}.`);
  else if (wakeUp > 0 && wait.chain.length === 0) sentences.push("Nobody kept it waiting: this is the call's own time.");
  else if (wakeUp > all / 20) sentences.push(`Of this, ${seconds(wakeUp)} came after the release, until the thread ran again.`);
  return sentences.filter(Boolean).join(" ");
}

/** What a link's thread did to the one before it. If it let that go, the sentence goes on with the place. */
export function deedOf(layout: Layout, wait: Wait, link: Link): string {
  const { how, unreleased, begin_seconds, end_seconds } = link;
  const waiter = wait.chain[wait.chain.indexOf(link) - 1]?.thread ?? wait.thread;
  if (layout.threads[link.thread]?.stream) return "was still busy";
  if (layout.threads[waiter]?.stream) return "launched its next operation";
  if (how === "held") {
    return `${link.retaken ? "took the lock again and again" : "held the lock"} for ${seconds(end_seconds - begin_seconds)} of the wait, and ${unreleased ? "had not released it by the end" : "released it"}`;
  }
  if (how === "late") return unreleased ? "had not arrived by the end" : "arrived late";
  return unreleased ? "was the one to end it, but had not yet" : "ended it";
}

const stalls: Record<Stall["reason"], (time: string, kind: string) => string> = {
  waited: (time, kind) => `It was itself waiting for ${time} (${kind}) in`,
  transfer: (time) => `Nobody held it up: it was moving data for ${time}, mostly in`,
  "wake-up": (time) => `It had been woken, but took ${time} to run again, mostly in`,
  blocked: (time, kind) => `It was blocked on the outside for ${time} (${kind}) in`,
  unrecorded: (time) => `${time} of that was not recorded.`,
  unknown: (time, kind) => `It waited ${time} (${kind}) for no thread in particular, in`,
};

/** What a link's thread was doing: the words up to the name of the code, and that code. */
export function doing({ stalled, how, retaken, ran, extra }: Link): { words: string; code?: Code } {
  if (stalled) {
    const words = stalls[stalled.reason](seconds(stalled.seconds), stalled.kind);
    return { words, code: stalled.reason === "unrecorded" ? undefined : stalled.code };
  }
  if (extra[0]) return { words: "Since the two last met, it spent longer in", code: extra[0] };
  if (retaken)
    return ran[0] ? { words: "Under the lock it ran", code: ran[0] } : { words: "Each hold was too brief for a sample." };
  if (!ran[0]) return { words: "It was working, too briefly for a sample to say in what." };
  return { words: how === "late" ? "Since the two last met, it ran" : "Meanwhile it ran", code: ran[0] };
}

/** What to say after a chain whose last thread was waiting too. */
export function chainEnd({ chain, circle }: Wait): string {
  if (circle) return "That leads back to a thread above: they wait for each other.";
  return chain.at(-1)?.stalled?.reason === "waited" ? "The chain goes on. Choose the last thread to follow it further." : "";
}

export function tell(layout: Layout, wait: Wait): string {
  const [link, cause] = [wait.chain[0], wait.causes[0]];
  const from = instant(wait.begin_seconds, wait.seconds / 10);
  return [
    `${titleOf(wait)} of ${seconds(wait.seconds)} on ${threadName(layout, wait.thread)}, from ${from}, in ${wait.code.function}.`,
    outcomeOf(wait),
    link && `${opening(threadName(layout, link.thread))} ${deedOf(layout, wait, link)}.`,
    cause && `Charged to ${cause.function}.`,
  ]
    .filter(Boolean)
    .join(" ");
}
