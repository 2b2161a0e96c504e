// What the page knows about the commands' column headings.

/** The columns that divide a thread's or a rank's time, with their colours. */
export const stateColors = new Map(
  Object.entries({
    working: "var(--work)",
    waiting: "var(--signal)",
    blocked: "var(--blocked)",
    "off-cpu": "var(--offCPU)",
    useful: "var(--work)",
    "late sender": "var(--message)",
    "late receiver": "color-mix(in srgb, var(--message) 55%, var(--background))",
    collective: "var(--barrier)",
    "other wait": "var(--signal)",
    transfer: "color-mix(in srgb, var(--message) 35%, var(--text))",
    files: "var(--blocked)",
  }),
);

/** What a heading means, for a newcomer who points at it. */
export const headingHints = new Map(
  Object.entries({
    lost: "Core time that stood idle because of this code",
    self: "Its time, without the regions inside it",
    "99th": "The 99th percentile",
    "of all cpu": "Its share in a plain CPU profile",
    imbalance: "The share of its threads' time that they waited for the slowest at the region's end",
    blocked: "Waiting for the outside: a file, a pipe, a socket or the clock",
    "off-cpu": "It had work but no CPU: preempted, paging or in a system call",
    useful: "Its time outside MPI",
    "late sender": "Waiting for a message that had not been sent yet",
    "late receiver": "Waiting to send, because the receive had not been posted yet",
    collective: "Waiting in a collective for the last rank to arrive",
    transfer: "Inside MPI with no rank late, so moving data",
  }),
);
