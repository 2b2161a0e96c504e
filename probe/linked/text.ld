/* Keeps the static probe's code together, so that it knows its own frames. */
SECTIONS {
  .holdup.libholdup.a : {
    probe_text_start = .;
    *(.text .text.*)
    probe_text_end = .;
  }
}
