import type { Signal } from "@preact/signals";
import { useLayoutEffect } from "preact/hooks";

/** Gives a key a meaning on the whole page, unless it is being typed, or a dialog or another handler has taken it. */
export function useKey(key: string, act: () => void) {
  useLayoutEffect(() => {
    const listener = (event: KeyboardEvent) => {
      // Many layouts need AltGr or Option for brackets.
      const isShortcut = event.metaKey || (event.ctrlKey && !event.altKey) || (event.altKey && /^\w/.test(key));
      const isTaken =
        event.target instanceof Element && event.target.closest("input[type=search], input[type=text], select, dialog");
      if (event.key !== key || isShortcut || isTaken || event.defaultPrevented) return;
      event.preventDefault();
      act();
    };
    addEventListener("keydown", listener);
    return () => removeEventListener("keydown", listener);
  });
}

/** Escape empties a search field and leaves it, so that the page's keys work again. */
export function leaveOnEscape(event: KeyboardEvent, text: Signal<string>) {
  if (event.key !== "Escape") return;
  event.preventDefault();
  text.value = "";
  (event.currentTarget as HTMLElement).blur();
}
