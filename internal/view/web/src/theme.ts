// The palette. Work is a quiet tone, so that what is lost stands out. The hues of the waits differ in lightness too,
// which keeps them apart for colour-blind users. Each colour is also a CSS variable: --text, --lock and so on.
import { computed, effect, signal } from "@preact/signals";
import { theme } from "./state";

const light = {
  background: "#ffffff",
  surface: "#f5f6f8",
  border: "#dcdfe4",
  text: "#1a1f27",
  muted: "#5b6472",
  accent: "#1a5fd0",
  /** A translucent wash over what is selected. */
  selection: "#1a5fd01f",
  warning: "#8a4b00",
  /** The critical path, and arrows. */
  ink: "#10141a",
  /** The code that the others were waiting for. No state has this colour. */
  cause: "#07594d",

  work: "#c3d0dc",
  lock: "#c8450c",
  signal: "#eba21a",
  barrier: "#c977d0",
  message: "#1c62cc",
  gpu: "#55bb55",
  /** CPU time that does none of the program's work. */
  wasted: "#991188",
  blocked: "#858c96",
  offCPU: "#4d3313",
  idle: "#e9ecef",
  /** The lines of the hatching over what is missing. */
  unrecorded: "#9aa1ab",
};

export type Palette = typeof light;

const dark: Palette = {
  background: "#14171c",
  surface: "#1c2027",
  border: "#2f353f",
  text: "#e3e7ed",
  muted: "#9aa4b2",
  accent: "#7db0ff",
  selection: "#7db0ff29",
  warning: "#f0b861",
  ink: "#ffffff",
  cause: "#7fe8cc",

  work: "#3d4c5c",
  lock: "#ea6431",
  signal: "#f5c445",
  barrier: "#d98be0",
  message: "#3b7df0",
  gpu: "#88cc77",
  wasted: "#aa2299",
  blocked: "#7d858f",
  offCPU: "#7d6038",
  idle: "#242931",
  unrecorded: "#6b7480",
};

/** Kinds of wait share a colour by family. */
export type Family =
  "work" | "lock" | "signal" | "barrier" | "message" | "gpu" | "wasted" | "blocked" | "offCPU" | "idle" | "unrecorded";

const kinds: Record<Exclude<Family, "signal">, string[]> = {
  work: ["work"],
  lock: [
    "mutex",
    "rwlock",
    "spinlock",
    "once",
    "critical",
    "atomic",
    "ordered",
    "gil",
    "lock",
    "rlock",
    "process-lock",
    "object-lock",
    "file-lock",
    "sysv-lock",
  ],
  barrier: ["barrier", "collective", "finalize"],
  message: ["message", "late-sender", "late-receiver", "transfer", "window"],
  gpu: ["gpu"],
  wasted: ["spin", "contention", "page-faults", "runtime"],
  blocked: ["sleep", "call", "file", "init"],
  offCPU: ["off-cpu"],
  idle: ["idle", "terminal"],
  unrecorded: ["unrecorded"],
};

const familyByKind = new Map(Object.entries(kinds).flatMap(([family, names]) => names.map((name) => [name, family as Family])));

/** The family of a kind of wait or blame, as the report spells it. Those that are not listed wait for another thread's word, or for work. */
export function familyOf(kind: string): Family {
  return familyByKind.get(kind) ?? "signal";
}

export const fonts = {
  sans: '-apple-system, BlinkMacSystemFont, "Segoe UI", Inter, "Noto Sans", Roboto, "Liberation Sans", sans-serif',
  mono: 'ui-monospace, "SF Mono", "Cascadia Mono", "Noto Sans Mono", "Liberation Mono", monospace',
};

const prefersDark = matchMedia("(prefers-color-scheme: dark)");
const systemIsDark = signal(prefersDark.matches);
prefersDark.addEventListener("change", () => {
  systemIsDark.value = prefersDark.matches;
});

export const isDark = computed(() => (theme.value === "system" ? systemIsDark.value : theme.value === "dark"));
export const palette = computed(() => (isDark.value ? dark : light));

effect(() => {
  const { style } = document.documentElement;
  style.colorScheme = isDark.value ? "dark" : "light";
  for (const [name, value] of Object.entries({ ...palette.value, ...fonts })) style.setProperty(`--${name}`, value);
});
