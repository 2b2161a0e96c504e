import { effect } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { useAnswer } from "../answer";
import { covered } from "../panels/state";
import type { Overview, Status } from "../panels/wire";
import { baseName } from "../parts/cells";
import { chosenCode, chosenWait, selected, theme } from "../state";
import { isDark } from "../theme";
import { Strip, Timeline } from "../timeline";
import { isBusy } from "../timeline/readiness";
import { Help } from "./help";
import { useKey } from "./keys";
import { Panels } from "./panels";
import { Outage, Progress } from "./progress";
import { tabsOf } from "./tabs";
import { Headline, Remarks, SavedNote } from "./verdict";

function switchTheme() {
  theme.value = isDark.value ? "light" : "dark";
}

/** The benchmark waits for this. */
function announceFirstPicture() {
  if (!isBusy.value) document.documentElement.dataset.ready = "1";
}

function letGo() {
  const held = [chosenWait, chosenCode, selected].find((choice) => choice.value);
  if (held) held.value = null;
}

export function App() {
  const status = useAnswer<Status>("status").value;
  const whole = useAnswer<Overview>("overview");
  const range = covered();
  const part = useAnswer<Overview>("overview", "from" in range ? range : null);
  const shown = part.loading ? { ...part, value: part.value ?? whole.value } : "from" in range ? part : whole;
  const verdict = part.error ? whole : shown;
  useEffect(() => {
    document.title = [baseName(whole.value?.command[0] ?? ""), "holdup"].filter(Boolean).join(" – ");
  }, [whole.value]);
  useEffect(() => (whole.loading ? undefined : effect(announceFirstPicture)), [whole.loading]);
  useKey("t", switchTheme);
  useKey("Escape", letGo);
  useKey("/", () => document.querySelector<HTMLElement>("input[type=search]")?.focus());
  return (
    <>
      <Outage />
      <header class="verdict" aria-busy={verdict.loading}>
        <div class="headline">
          <Headline answer={verdict} />
          <Progress />
          <SavedNote />
          <button type="button" title="Switch the theme (T)" onClick={switchTheme}>
            {isDark.value ? "Light" : "Dark"}
          </button>
          <Help />
        </div>
        {verdict.value && <Remarks overview={verdict.value} />}
      </header>
      <section class="strip-pane" aria-label="Cores over time">
        <Strip />
      </section>
      <Panels tabs={tabsOf(status, whole.value, shown)} />
      <section class="timeline-pane" aria-label="Timeline">
        <Timeline />
      </section>
    </>
  );
}
