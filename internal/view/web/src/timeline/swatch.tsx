import type { Family } from "../theme";

/** A sample of a colour, before what it stands for. */
export function Swatch({ of, colour, children }: { of: Family | "cause"; colour?: string; children?: string }) {
  return (
    <span class="keyed">
      <i class={of === "unrecorded" ? "hatched" : undefined} style={{ color: colour ?? `var(--${of})` }} />
      {children}
    </span>
  );
}
