/* Code generated from internal/format/spec. DO NOT EDIT. */
#pragma once
#include "running.h"

static inline void emit_process(struct stream *out, uint64_t ticks, uint64_t pid, uint64_t parent, uint64_t forked, struct text host, struct text executable, struct text command, struct text cpus) {
  uint8_t *at = stream_reserve(out, ticks, MAX_VARINT * (size_t)7 + host.size + executable.size + command.size + cpus.size);
  if (!at) return;
  at = put_number(at, pid);
  at = put_number(at, parent);
  at = put_number(at, forked);
  at = put_text(at, host);
  at = put_text(at, executable);
  at = put_text(at, command);
  at = put_text(at, cpus);
  stream_commit(out, 1, at);
}

static inline void emit_clock(struct stream *out, uint64_t ticks, uint64_t nanos) {
  uint8_t *at = stream_reserve(out, ticks, MAX_VARINT * (size_t)1);
  if (!at) return;
  at = put_number(at, nanos);
  stream_commit(out, 2, at);
}

static inline void emit_module(struct stream *out, uint64_t ticks, uint64_t id, uint64_t start, uint64_t end, uint64_t bias, struct text path, struct text build_id, uint64_t size, uint64_t modified) {
  uint8_t *at = stream_reserve(out, ticks, MAX_VARINT * (size_t)8 + path.size + build_id.size);
  if (!at) return;
  at = put_number(at, id);
  at = put_number(at, start);
  at = put_number(at, end);
  at = put_number(at, bias);
  at = put_text(at, path);
  at = put_text(at, build_id);
  at = put_number(at, size);
  at = put_number(at, modified);
  stream_commit(out, 3, at);
}

static inline void emit_stack(struct stream *out, uint64_t ticks, uint64_t id, uint64_t callers, struct addresses pcs) {
  uint8_t *at = stream_reserve(out, ticks, MAX_VARINT * (size_t)3 + MAX_VARINT * pcs.count);
  if (!at) return;
  at = put_number(at, id);
  at = put_number(at, callers);
  at = put_addresses(at, pcs);
  stream_commit(out, 4, at);
}

static inline void emit_object(struct stream *out, uint64_t ticks, uint64_t id, uint64_t address, uint64_t device, uint64_t inode, uint64_t offset) {
  uint8_t *at = stream_reserve(out, ticks, MAX_VARINT * (size_t)5);
  if (!at) return;
  at = put_number(at, id);
  at = put_number(at, address);
  at = put_number(at, device);
  at = put_number(at, inode);
  at = put_number(at, offset);
  stream_commit(out, 5, at);
}

static inline void emit_thread(struct stream *out, uint64_t ticks, uint64_t id, uint64_t tid, uint64_t handle, uint64_t entry, struct text name) {
  uint8_t *at = stream_reserve(out, ticks, MAX_VARINT * (size_t)5 + name.size);
  if (!at) return;
  at = put_number(at, id);
  at = put_number(at, tid);
  at = put_number(at, handle);
  at = put_number(at, entry);
  at = put_text(at, name);
  stream_commit(out, 6, at);
}

static inline void emit_gave_up(struct stream *out, uint64_t ticks, struct text reason) {
  uint8_t *at = stream_reserve(out, ticks, MAX_VARINT * (size_t)1 + reason.size);
  if (!at) return;
  at = put_text(at, reason);
  stream_commit(out, 7, at);
}

static inline void emit_start(struct stream *out, uint64_t ticks, uint64_t cpu) {
  uint8_t *at = stream_reserve(out, ticks, MAX_VARINT * (size_t)1);
  if (!at) return;
  at = put_number(at, cpu);
  stream_commit(out, 12, at);
}

static inline void emit_finish(struct stream *out, uint64_t ticks, uint64_t cpu) {
  uint8_t *at = stream_reserve(out, ticks, MAX_VARINT * (size_t)1);
  if (!at) return;
  at = put_number(at, cpu);
  stream_commit(out, 13, at);
}

static inline void emit_create(struct stream *out, uint64_t ticks, uint64_t thread, uint64_t stack) {
  uint8_t *at = stream_reserve(out, ticks, MAX_VARINT * (size_t)2);
  if (!at) return;
  at = put_number(at, thread);
  at = put_number(at, stack);
  stream_commit(out, 14, at);
}

static inline void emit_detach(struct stream *out, uint64_t ticks, uint64_t handle) {
  uint8_t *at = stream_reserve(out, ticks, MAX_VARINT * (size_t)1);
  if (!at) return;
  at = put_number(at, handle);
  stream_commit(out, 15, at);
}

static inline void emit_rename(struct stream *out, uint64_t ticks, uint64_t handle, struct text name) {
  uint8_t *at = stream_reserve(out, ticks, MAX_VARINT * (size_t)2 + name.size);
  if (!at) return;
  at = put_number(at, handle);
  at = put_text(at, name);
  stream_commit(out, 16, at);
}

static inline void emit_begin(struct stream *out, uint64_t ticks, uint64_t kind, uint64_t object, uint64_t stack, uint64_t timed, uint64_t holder, uint64_t mutex, uint64_t held, uint64_t name) {
  uint8_t *at = stream_reserve(out, ticks, MAX_VARINT * (size_t)8);
  if (!at) return;
  at = put_number(at, kind);
  at = put_number(at, object);
  at = put_number(at, stack);
  at = put_number(at, timed);
  at = put_number(at, holder);
  at = put_number(at, mutex);
  at = put_number(at, held);
  at = put_number(at, name);
  stream_commit(out, 17, at);
}

static inline void emit_end(struct stream *out, uint64_t ticks, uint64_t code, uint64_t child) {
  uint8_t *at = stream_reserve(out, ticks, MAX_VARINT * (size_t)2);
  if (!at) return;
  at = put_number(at, code);
  at = put_number(at, child);
  stream_commit(out, 18, at);
}

static inline void emit_release(struct stream *out, uint64_t ticks, uint64_t object, uint64_t stack, uint64_t wakes) {
  uint8_t *at = stream_reserve(out, ticks, MAX_VARINT * (size_t)3);
  if (!at) return;
  at = put_number(at, object);
  at = put_number(at, stack);
  at = put_number(at, wakes);
  stream_commit(out, 19, at);
}

static inline void emit_sample(struct stream *out, uint64_t ticks, uint64_t stack, uint64_t cpu, struct addresses held) {
  uint8_t *at = stream_reserve(out, ticks, MAX_VARINT * (size_t)3 + MAX_VARINT * held.count);
  if (!at) return;
  at = put_number(at, stack);
  at = put_number(at, cpu);
  at = put_addresses(at, held);
  stream_commit(out, 20, at);
}

static inline void emit_fork(struct stream *out, uint64_t ticks, uint64_t pid, uint64_t stack) {
  uint8_t *at = stream_reserve(out, ticks, MAX_VARINT * (size_t)2);
  if (!at) return;
  at = put_number(at, pid);
  at = put_number(at, stack);
  stream_commit(out, 21, at);
}

static inline void emit_exec(struct stream *out, uint64_t ticks, uint64_t pid, struct text path) {
  uint8_t *at = stream_reserve(out, ticks, MAX_VARINT * (size_t)2 + path.size);
  if (!at) return;
  at = put_number(at, pid);
  at = put_text(at, path);
  stream_commit(out, 22, at);
}

static inline void emit_exec_failed(struct stream *out, uint64_t ticks, uint64_t pid) {
  uint8_t *at = stream_reserve(out, ticks, MAX_VARINT * (size_t)1);
  if (!at) return;
  at = put_number(at, pid);
  stream_commit(out, 23, at);
}

static inline void emit_exit(struct stream *out, uint64_t ticks, uint64_t cpu) {
  uint8_t *at = stream_reserve(out, ticks, MAX_VARINT * (size_t)1);
  if (!at) return;
  at = put_number(at, cpu);
  stream_commit(out, 24, at);
}

static inline void emit_within(struct stream *out, uint64_t ticks, uint64_t kind, uint64_t object, uint64_t stack, uint64_t name) {
  uint8_t *at = stream_reserve(out, ticks, MAX_VARINT * (size_t)4);
  if (!at) return;
  at = put_number(at, kind);
  at = put_number(at, object);
  at = put_number(at, stack);
  at = put_number(at, name);
  stream_commit(out, 25, at);
}

static inline void emit_team_begin(struct stream *out, uint64_t ticks, uint64_t team, uint64_t stack) {
  uint8_t *at = stream_reserve(out, ticks, MAX_VARINT * (size_t)2);
  if (!at) return;
  at = put_number(at, team);
  at = put_number(at, stack);
  stream_commit(out, 29, at);
}

static inline void emit_team_enter(struct stream *out, uint64_t ticks, uint64_t team) {
  uint8_t *at = stream_reserve(out, ticks, MAX_VARINT * (size_t)1);
  if (!at) return;
  at = put_number(at, team);
  stream_commit(out, 30, at);
}

static inline void emit_team_end(struct stream *out, uint64_t ticks, uint64_t team, uint64_t threads) {
  uint8_t *at = stream_reserve(out, ticks, MAX_VARINT * (size_t)2);
  if (!at) return;
  at = put_number(at, team);
  at = put_number(at, threads);
  stream_commit(out, 31, at);
}

static inline void emit_affinity(struct stream *out, uint64_t ticks, uint64_t thread, struct text cpus) {
  uint8_t *at = stream_reserve(out, ticks, MAX_VARINT * (size_t)2 + cpus.size);
  if (!at) return;
  at = put_number(at, thread);
  at = put_text(at, cpus);
  stream_commit(out, 32, at);
}

static inline void emit_expired(struct stream *out, uint64_t ticks) {
  uint8_t *at = stream_reserve(out, ticks, MAX_VARINT * (size_t)0);
  if (!at) return;
  stream_commit(out, 33, at);
}

static inline void emit_killed(struct stream *out, uint64_t ticks, uint64_t pid, uint64_t signal) {
  uint8_t *at = stream_reserve(out, ticks, MAX_VARINT * (size_t)2);
  if (!at) return;
  at = put_number(at, pid);
  at = put_number(at, signal);
  stream_commit(out, 34, at);
}

static inline void emit_again(struct stream *out, uint64_t ticks, uint64_t length, uint64_t slot) {
  uint8_t *at = stream_reserve(out, ticks, MAX_VARINT * (size_t)2);
  if (!at) return;
  at = put_number(at, length);
  at = put_number(at, slot);
  stream_commit(out, 35, at);
}

static inline void emit_name(struct stream *out, uint64_t ticks, uint64_t id, struct text text) {
  uint8_t *at = stream_reserve(out, ticks, MAX_VARINT * (size_t)2 + text.size);
  if (!at) return;
  at = put_number(at, id);
  at = put_text(at, text);
  stream_commit(out, 36, at);
}

static inline void emit_clock_source(struct stream *out, uint64_t ticks, struct text id, uint64_t wall) {
  uint8_t *at = stream_reserve(out, ticks, MAX_VARINT * (size_t)2 + id.size);
  if (!at) return;
  at = put_text(at, id);
  at = put_number(at, wall);
  stream_commit(out, 37, at);
}

static inline void emit_rank(struct stream *out, uint64_t ticks, uint64_t rank, uint64_t size, struct text job, struct text library) {
  uint8_t *at = stream_reserve(out, ticks, MAX_VARINT * (size_t)4 + job.size + library.size);
  if (!at) return;
  at = put_number(at, rank);
  at = put_number(at, size);
  at = put_text(at, job);
  at = put_text(at, library);
  stream_commit(out, 38, at);
}

static inline void emit_group(struct stream *out, uint64_t ticks, uint64_t id, uint64_t parent, uint64_t ordinal, struct addresses members, struct addresses remote) {
  uint8_t *at = stream_reserve(out, ticks, MAX_VARINT * (size_t)5 + MAX_VARINT * members.count + MAX_VARINT * remote.count);
  if (!at) return;
  at = put_number(at, id);
  at = put_number(at, parent);
  at = put_number(at, ordinal);
  at = put_addresses(at, members);
  at = put_addresses(at, remote);
  stream_commit(out, 39, at);
}

static inline void emit_send(struct stream *out, uint64_t ticks, uint64_t group, uint64_t peer, uint64_t tag, uint64_t bytes, uint64_t request) {
  uint8_t *at = stream_reserve(out, ticks, MAX_VARINT * (size_t)5);
  if (!at) return;
  at = put_number(at, group);
  at = put_number(at, peer);
  at = put_number(at, tag);
  at = put_number(at, bytes);
  at = put_number(at, request);
  stream_commit(out, 40, at);
}

static inline void emit_post(struct stream *out, uint64_t ticks, uint64_t group, uint64_t peer, uint64_t request) {
  uint8_t *at = stream_reserve(out, ticks, MAX_VARINT * (size_t)3);
  if (!at) return;
  at = put_number(at, group);
  at = put_number(at, peer);
  at = put_number(at, request);
  stream_commit(out, 41, at);
}

static inline void emit_receive(struct stream *out, uint64_t ticks, uint64_t group, uint64_t peer, uint64_t tag, uint64_t bytes, uint64_t request) {
  uint8_t *at = stream_reserve(out, ticks, MAX_VARINT * (size_t)5);
  if (!at) return;
  at = put_number(at, group);
  at = put_number(at, peer);
  at = put_number(at, tag);
  at = put_number(at, bytes);
  at = put_number(at, request);
  stream_commit(out, 42, at);
}

static inline void emit_peek(struct stream *out, uint64_t ticks, uint64_t group, uint64_t peer, uint64_t tag) {
  uint8_t *at = stream_reserve(out, ticks, MAX_VARINT * (size_t)3);
  if (!at) return;
  at = put_number(at, group);
  at = put_number(at, peer);
  at = put_number(at, tag);
  stream_commit(out, 43, at);
}

static inline void emit_collective(struct stream *out, uint64_t ticks, uint64_t group, uint64_t round, uint64_t shape, uint64_t root, uint64_t bytes, uint64_t request) {
  uint8_t *at = stream_reserve(out, ticks, MAX_VARINT * (size_t)6);
  if (!at) return;
  at = put_number(at, group);
  at = put_number(at, round);
  at = put_number(at, shape);
  at = put_number(at, root);
  at = put_number(at, bytes);
  at = put_number(at, request);
  stream_commit(out, 44, at);
}

static inline void emit_complete(struct stream *out, uint64_t ticks, uint64_t request, uint64_t outcome) {
  uint8_t *at = stream_reserve(out, ticks, MAX_VARINT * (size_t)2);
  if (!at) return;
  at = put_number(at, request);
  at = put_number(at, outcome);
  stream_commit(out, 45, at);
}

static inline void emit_region(struct stream *out, uint64_t ticks, uint64_t id, uint64_t track, struct text name, uint64_t stack) {
  uint8_t *at = stream_reserve(out, ticks, MAX_VARINT * (size_t)4 + name.size);
  if (!at) return;
  at = put_number(at, id);
  at = put_number(at, track);
  at = put_text(at, name);
  at = put_number(at, stack);
  stream_commit(out, 46, at);
}

static inline void emit_enter(struct stream *out, uint64_t ticks, uint64_t region) {
  uint8_t *at = stream_reserve(out, ticks, MAX_VARINT * (size_t)1);
  if (!at) return;
  at = put_number(at, region);
  stream_commit(out, 47, at);
}

static inline void emit_leave(struct stream *out, uint64_t ticks) {
  uint8_t *at = stream_reserve(out, ticks, MAX_VARINT * (size_t)0);
  if (!at) return;
  stream_commit(out, 48, at);
}

static inline void emit_push(struct stream *out, uint64_t ticks, uint64_t region, uint64_t level) {
  uint8_t *at = stream_reserve(out, ticks, MAX_VARINT * (size_t)2);
  if (!at) return;
  at = put_number(at, region);
  at = put_number(at, level);
  stream_commit(out, 49, at);
}

static inline void emit_pop(struct stream *out, uint64_t ticks, uint64_t track, uint64_t level, uint64_t unmatched) {
  uint8_t *at = stream_reserve(out, ticks, MAX_VARINT * (size_t)3);
  if (!at) return;
  at = put_number(at, track);
  at = put_number(at, level);
  at = put_number(at, unmatched);
  stream_commit(out, 50, at);
}

static inline void emit_range_start(struct stream *out, uint64_t ticks, uint64_t region, uint64_t range) {
  uint8_t *at = stream_reserve(out, ticks, MAX_VARINT * (size_t)2);
  if (!at) return;
  at = put_number(at, region);
  at = put_number(at, range);
  stream_commit(out, 51, at);
}

static inline void emit_range_stop(struct stream *out, uint64_t ticks, uint64_t track, uint64_t range) {
  uint8_t *at = stream_reserve(out, ticks, MAX_VARINT * (size_t)2);
  if (!at) return;
  at = put_number(at, track);
  at = put_number(at, range);
  stream_commit(out, 52, at);
}

static inline void emit_mark(struct stream *out, uint64_t ticks, uint64_t region) {
  uint8_t *at = stream_reserve(out, ticks, MAX_VARINT * (size_t)1);
  if (!at) return;
  at = put_number(at, region);
  stream_commit(out, 53, at);
}

static inline void emit_value(struct stream *out, uint64_t ticks, uint64_t region, double value) {
  uint8_t *at = stream_reserve(out, ticks, MAX_VARINT * (size_t)2);
  if (!at) return;
  at = put_number(at, region);
  at = put_float(at, value);
  stream_commit(out, 54, at);
}

static inline void emit_inside(struct stream *out, uint64_t ticks, uint64_t region) {
  uint8_t *at = stream_reserve(out, ticks, MAX_VARINT * (size_t)1);
  if (!at) return;
  at = put_number(at, region);
  stream_commit(out, 55, at);
}

static inline void emit_brief(struct stream *out, uint64_t ticks, uint64_t region) {
  uint8_t *at = stream_reserve(out, ticks, MAX_VARINT * (size_t)1);
  if (!at) return;
  at = put_number(at, region);
  stream_commit(out, 56, at);
}

static inline void emit_typed(struct stream *out, uint64_t ticks, uint64_t type, uint64_t value) {
  uint8_t *at = stream_reserve(out, ticks, MAX_VARINT * (size_t)2);
  if (!at) return;
  at = put_number(at, type);
  at = put_number(at, value);
  stream_commit(out, 57, at);
}

static inline void emit_type_label(struct stream *out, uint64_t ticks, uint64_t type, struct text label) {
  uint8_t *at = stream_reserve(out, ticks, MAX_VARINT * (size_t)2 + label.size);
  if (!at) return;
  at = put_number(at, type);
  at = put_text(at, label);
  stream_commit(out, 58, at);
}

static inline void emit_value_label(struct stream *out, uint64_t ticks, uint64_t type, uint64_t value, struct text label) {
  uint8_t *at = stream_reserve(out, ticks, MAX_VARINT * (size_t)3 + label.size);
  if (!at) return;
  at = put_number(at, type);
  at = put_number(at, value);
  at = put_text(at, label);
  stream_commit(out, 59, at);
}

static inline void emit_stacked_type(struct stream *out, uint64_t ticks, uint64_t type) {
  uint8_t *at = stream_reserve(out, ticks, MAX_VARINT * (size_t)1);
  if (!at) return;
  at = put_number(at, type);
  stream_commit(out, 60, at);
}

static inline void emit_code_type(struct stream *out, uint64_t ticks, uint64_t function_type, uint64_t line_type) {
  uint8_t *at = stream_reserve(out, ticks, MAX_VARINT * (size_t)2);
  if (!at) return;
  at = put_number(at, function_type);
  at = put_number(at, line_type);
  stream_commit(out, 61, at);
}

static inline void emit_address_label(struct stream *out, uint64_t ticks, uint64_t address, struct text function, struct text file, uint64_t line) {
  uint8_t *at = stream_reserve(out, ticks, MAX_VARINT * (size_t)4 + function.size + file.size);
  if (!at) return;
  at = put_number(at, address);
  at = put_text(at, function);
  at = put_text(at, file);
  at = put_number(at, line);
  stream_commit(out, 62, at);
}

static inline void emit_callers(struct stream *out, uint64_t ticks, uint64_t stack) {
  uint8_t *at = stream_reserve(out, ticks, MAX_VARINT * (size_t)1);
  if (!at) return;
  at = put_number(at, stack);
  stream_commit(out, 63, at);
}

static inline void emit_user_send(struct stream *out, uint64_t ticks, uint64_t partner, uint64_t tag, uint64_t bytes, uint64_t id) {
  uint8_t *at = stream_reserve(out, ticks, MAX_VARINT * (size_t)4);
  if (!at) return;
  at = put_number(at, partner);
  at = put_number(at, tag);
  at = put_number(at, bytes);
  at = put_number(at, id);
  stream_commit(out, 64, at);
}

static inline void emit_user_receive(struct stream *out, uint64_t ticks, uint64_t partner, uint64_t tag, uint64_t bytes, uint64_t id) {
  uint8_t *at = stream_reserve(out, ticks, MAX_VARINT * (size_t)4);
  if (!at) return;
  at = put_number(at, partner);
  at = put_number(at, tag);
  at = put_number(at, bytes);
  at = put_number(at, id);
  stream_commit(out, 65, at);
}

static inline void emit_task(struct stream *out, uint64_t ticks, uint64_t task, uint64_t tasks) {
  uint8_t *at = stream_reserve(out, ticks, MAX_VARINT * (size_t)2);
  if (!at) return;
  at = put_number(at, task);
  at = put_number(at, tasks);
  stream_commit(out, 66, at);
}

static inline void emit_virtual_resume(struct stream *out, uint64_t ticks, uint64_t id) {
  uint8_t *at = stream_reserve(out, ticks, MAX_VARINT * (size_t)1);
  if (!at) return;
  at = put_number(at, id);
  stream_commit(out, 67, at);
}

static inline void emit_virtual_suspend(struct stream *out, uint64_t ticks) {
  uint8_t *at = stream_reserve(out, ticks, MAX_VARINT * (size_t)0);
  if (!at) return;
  stream_commit(out, 68, at);
}

static inline void emit_set_aside(struct stream *out, uint64_t ticks, uint64_t track, uint64_t level) {
  uint8_t *at = stream_reserve(out, ticks, MAX_VARINT * (size_t)2);
  if (!at) return;
  at = put_number(at, track);
  at = put_number(at, level);
  stream_commit(out, 69, at);
}

static inline void emit_push_again(struct stream *out, uint64_t ticks, uint64_t region, uint64_t level, uint64_t earlier) {
  uint8_t *at = stream_reserve(out, ticks, MAX_VARINT * (size_t)3);
  if (!at) return;
  at = put_number(at, region);
  at = put_number(at, level);
  at = put_number(at, earlier);
  stream_commit(out, 70, at);
}

static inline void emit_options(struct stream *out, uint64_t ticks, uint64_t mask) {
  uint8_t *at = stream_reserve(out, ticks, MAX_VARINT * (size_t)1);
  if (!at) return;
  at = put_number(at, mask);
  stream_commit(out, 71, at);
}

static inline void emit_thread_number(struct stream *out, uint64_t ticks, uint64_t thread, uint64_t number) {
  uint8_t *at = stream_reserve(out, ticks, MAX_VARINT * (size_t)2);
  if (!at) return;
  at = put_number(at, thread);
  at = put_number(at, number);
  stream_commit(out, 72, at);
}

static inline void emit_number_label(struct stream *out, uint64_t ticks, uint64_t number, struct text label) {
  uint8_t *at = stream_reserve(out, ticks, MAX_VARINT * (size_t)2 + label.size);
  if (!at) return;
  at = put_number(at, number);
  at = put_text(at, label);
  stream_commit(out, 73, at);
}

static inline void emit_tid_label(struct stream *out, uint64_t ticks, uint64_t tid, struct text label) {
  uint8_t *at = stream_reserve(out, ticks, MAX_VARINT * (size_t)2 + label.size);
  if (!at) return;
  at = put_number(at, tid);
  at = put_text(at, label);
  stream_commit(out, 74, at);
}

static inline void emit_thread_id(struct stream *out, uint64_t ticks, uint64_t tid) {
  uint8_t *at = stream_reserve(out, ticks, MAX_VARINT * (size_t)1);
  if (!at) return;
  at = put_number(at, tid);
  stream_commit(out, 75, at);
}

static inline void emit_device_label(struct stream *out, uint64_t ticks, struct text sort, uint64_t device, struct text label) {
  uint8_t *at = stream_reserve(out, ticks, MAX_VARINT * (size_t)3 + sort.size + label.size);
  if (!at) return;
  at = put_text(at, sort);
  at = put_number(at, device);
  at = put_text(at, label);
  stream_commit(out, 76, at);
}

static inline void emit_attributes(struct stream *out, uint64_t ticks, uint64_t category, uint64_t color, uint64_t payload_type, uint64_t payload_bits, double payload) {
  uint8_t *at = stream_reserve(out, ticks, MAX_VARINT * (size_t)5);
  if (!at) return;
  at = put_number(at, category);
  at = put_number(at, color);
  at = put_number(at, payload_type);
  at = put_number(at, payload_bits);
  at = put_float(at, payload);
  stream_commit(out, 77, at);
}

static inline void emit_category_label(struct stream *out, uint64_t ticks, uint64_t track, uint64_t category, struct text label) {
  uint8_t *at = stream_reserve(out, ticks, MAX_VARINT * (size_t)3 + label.size);
  if (!at) return;
  at = put_number(at, track);
  at = put_number(at, category);
  at = put_text(at, label);
  stream_commit(out, 78, at);
}

static inline void emit_object_label(struct stream *out, uint64_t ticks, uint64_t object, struct text label) {
  uint8_t *at = stream_reserve(out, ticks, MAX_VARINT * (size_t)2 + label.size);
  if (!at) return;
  at = put_number(at, object);
  at = put_text(at, label);
  stream_commit(out, 79, at);
}

static inline void emit_reading(struct stream *out, uint64_t ticks, uint64_t counter, uint64_t delta) {
  uint8_t *at = stream_reserve(out, ticks, MAX_VARINT * (size_t)2);
  if (!at) return;
  at = put_number(at, counter);
  at = put_number(at, delta);
  stream_commit(out, 80, at);
}

static inline void emit_counted(struct stream *out, uint64_t ticks, uint64_t thread, uint64_t counter, uint64_t total, uint64_t scaled) {
  uint8_t *at = stream_reserve(out, ticks, MAX_VARINT * (size_t)4);
  if (!at) return;
  at = put_number(at, thread);
  at = put_number(at, counter);
  at = put_number(at, total);
  at = put_number(at, scaled);
  stream_commit(out, 81, at);
}

static inline void emit_watching(struct stream *out, uint64_t ticks, uint64_t io, uint64_t heap_step, uint64_t heap) {
  uint8_t *at = stream_reserve(out, ticks, MAX_VARINT * (size_t)3);
  if (!at) return;
  at = put_number(at, io);
  at = put_number(at, heap_step);
  at = put_number(at, heap);
  stream_commit(out, 82, at);
}

static inline void emit_io(struct stream *out, uint64_t ticks, uint64_t operation, uint64_t file, uint64_t kind, uint64_t stack, uint64_t bytes, uint64_t nanos, uint64_t code) {
  uint8_t *at = stream_reserve(out, ticks, MAX_VARINT * (size_t)7);
  if (!at) return;
  at = put_number(at, operation);
  at = put_number(at, file);
  at = put_number(at, kind);
  at = put_number(at, stack);
  at = put_number(at, bytes);
  at = put_number(at, nanos);
  at = put_number(at, code);
  stream_commit(out, 83, at);
}

static inline void emit_io_unseen(struct stream *out, uint64_t ticks, uint64_t thread, uint64_t read, uint64_t written) {
  uint8_t *at = stream_reserve(out, ticks, MAX_VARINT * (size_t)3);
  if (!at) return;
  at = put_number(at, thread);
  at = put_number(at, read);
  at = put_number(at, written);
  stream_commit(out, 84, at);
}

static inline void emit_allocate(struct stream *out, uint64_t ticks, uint64_t stack, uint64_t size, uint64_t weight, uint64_t heap) {
  uint8_t *at = stream_reserve(out, ticks, MAX_VARINT * (size_t)4);
  if (!at) return;
  at = put_number(at, stack);
  at = put_number(at, size);
  at = put_number(at, weight);
  at = put_number(at, heap);
  stream_commit(out, 85, at);
}

static inline void emit_free(struct stream *out, uint64_t ticks, uint64_t stack, uint64_t weight, uint64_t heap) {
  uint8_t *at = stream_reserve(out, ticks, MAX_VARINT * (size_t)3);
  if (!at) return;
  at = put_number(at, stack);
  at = put_number(at, weight);
  at = put_number(at, heap);
  stream_commit(out, 86, at);
}

static inline void emit_window(struct stream *out, uint64_t ticks, uint64_t nanos, uint64_t paused, uint64_t thread) {
  uint8_t *at = stream_reserve(out, ticks, MAX_VARINT * (size_t)3);
  if (!at) return;
  at = put_number(at, nanos);
  at = put_number(at, paused);
  at = put_number(at, thread);
  stream_commit(out, 87, at);
}

static inline void emit_forget(struct stream *out, uint64_t ticks) {
  uint8_t *at = stream_reserve(out, ticks, MAX_VARINT * (size_t)0);
  if (!at) return;
  stream_commit(out, 88, at);
}

static inline void emit_wrapped(struct stream *out, uint64_t ticks, struct text library, uint64_t functions) {
  uint8_t *at = stream_reserve(out, ticks, MAX_VARINT * (size_t)2 + library.size);
  if (!at) return;
  at = put_text(at, library);
  at = put_number(at, functions);
  stream_commit(out, 91, at);
}

static inline void emit_argument(struct stream *out, uint64_t ticks, uint64_t function, uint64_t name, int64_t value) {
  uint8_t *at = stream_reserve(out, ticks, MAX_VARINT * (size_t)3);
  if (!at) return;
  at = put_number(at, function);
  at = put_number(at, name);
  at = put_signed(at, value);
  stream_commit(out, 92, at);
}

static inline void emit_argument_unsigned(struct stream *out, uint64_t ticks, uint64_t function, uint64_t name, uint64_t value) {
  uint8_t *at = stream_reserve(out, ticks, MAX_VARINT * (size_t)3);
  if (!at) return;
  at = put_number(at, function);
  at = put_number(at, name);
  at = put_number(at, value);
  stream_commit(out, 93, at);
}

static inline void emit_argument_real(struct stream *out, uint64_t ticks, uint64_t function, uint64_t name, double value) {
  uint8_t *at = stream_reserve(out, ticks, MAX_VARINT * (size_t)3);
  if (!at) return;
  at = put_number(at, function);
  at = put_number(at, name);
  at = put_float(at, value);
  stream_commit(out, 94, at);
}

static inline void emit_argument_address(struct stream *out, uint64_t ticks, uint64_t function, uint64_t name, uint64_t value) {
  uint8_t *at = stream_reserve(out, ticks, MAX_VARINT * (size_t)3);
  if (!at) return;
  at = put_number(at, function);
  at = put_number(at, name);
  at = put_number(at, value);
  stream_commit(out, 95, at);
}

static inline void emit_argument_text(struct stream *out, uint64_t ticks, uint64_t function, uint64_t name, uint64_t value) {
  uint8_t *at = stream_reserve(out, ticks, MAX_VARINT * (size_t)3);
  if (!at) return;
  at = put_number(at, function);
  at = put_number(at, name);
  at = put_number(at, value);
  stream_commit(out, 96, at);
}

static inline void emit_account(struct stream *out, uint64_t ticks, uint64_t cpu, uint64_t peak_kib, uint64_t unfollowed_cpu, uint64_t followed_threads, uint64_t threads) {
  uint8_t *at = stream_reserve(out, ticks, MAX_VARINT * (size_t)5);
  if (!at) return;
  at = put_number(at, cpu);
  at = put_number(at, peak_kib);
  at = put_number(at, unfollowed_cpu);
  at = put_number(at, followed_threads);
  at = put_number(at, threads);
  stream_commit(out, 98, at);
}

static inline void emit_preempted(struct stream *out, uint64_t ticks, uint64_t sleeps) {
  uint8_t *at = stream_reserve(out, ticks, MAX_VARINT * (size_t)1);
  if (!at) return;
  at = put_number(at, sleeps);
  stream_commit(out, 100, at);
}

static inline void emit_python_frame(struct stream *out, uint64_t ticks, uint64_t id, struct text function, struct text file, uint64_t line, uint64_t first_line) {
  uint8_t *at = stream_reserve(out, ticks, MAX_VARINT * (size_t)5 + function.size + file.size);
  if (!at) return;
  at = put_number(at, id);
  at = put_text(at, function);
  at = put_text(at, file);
  at = put_number(at, line);
  at = put_number(at, first_line);
  stream_commit(out, 101, at);
}

static inline void emit_loop_gap(struct stream *out, uint64_t ticks, uint64_t micros) {
  uint8_t *at = stream_reserve(out, ticks, MAX_VARINT * (size_t)1);
  if (!at) return;
  at = put_number(at, micros);
  stream_commit(out, 102, at);
}

static inline void emit_channel(struct stream *out, uint64_t ticks, uint64_t id, uint64_t key, uint64_t sort, struct text name) {
  uint8_t *at = stream_reserve(out, ticks, MAX_VARINT * (size_t)4 + name.size);
  if (!at) return;
  at = put_number(at, id);
  at = put_number(at, key);
  at = put_number(at, sort);
  at = put_text(at, name);
  stream_commit(out, 103, at);
}

static inline void emit_woken(struct stream *out, uint64_t ticks, uint64_t object) {
  uint8_t *at = stream_reserve(out, ticks, MAX_VARINT * (size_t)1);
  if (!at) return;
  at = put_number(at, object);
  stream_commit(out, 104, at);
}

static inline void emit_gpu_device(struct stream *out, uint64_t ticks, uint64_t device, struct text uuid, struct text name) {
  uint8_t *at = stream_reserve(out, ticks, MAX_VARINT * (size_t)3 + uuid.size + name.size);
  if (!at) return;
  at = put_number(at, device);
  at = put_text(at, uuid);
  at = put_text(at, name);
  stream_commit(out, 105, at);
}

static inline void emit_gpu_context(struct stream *out, uint64_t ticks, uint64_t context, uint64_t device) {
  uint8_t *at = stream_reserve(out, ticks, MAX_VARINT * (size_t)2);
  if (!at) return;
  at = put_number(at, context);
  at = put_number(at, device);
  stream_commit(out, 106, at);
}

static inline void emit_gpu_stream(struct stream *out, uint64_t ticks, uint64_t stream, uint64_t context, uint64_t number) {
  uint8_t *at = stream_reserve(out, ticks, MAX_VARINT * (size_t)3);
  if (!at) return;
  at = put_number(at, stream);
  at = put_number(at, context);
  at = put_number(at, number);
  stream_commit(out, 107, at);
}

static inline void emit_gpu_state(struct stream *out, uint64_t ticks, uint64_t nanos, uint64_t state, uint64_t launches) {
  uint8_t *at = stream_reserve(out, ticks, MAX_VARINT * (size_t)3);
  if (!at) return;
  at = put_number(at, nanos);
  at = put_number(at, state);
  at = put_number(at, launches);
  stream_commit(out, 108, at);
}

static inline void emit_gpu_lost(struct stream *out, uint64_t ticks, uint64_t from, uint64_t to, uint64_t records) {
  uint8_t *at = stream_reserve(out, ticks, MAX_VARINT * (size_t)3);
  if (!at) return;
  at = put_number(at, from);
  at = put_number(at, to);
  at = put_number(at, records);
  stream_commit(out, 109, at);
}

static inline void emit_gpu_call(struct stream *out, struct running *last, uint64_t ticks, uint64_t length, uint64_t call, uint64_t action, uint64_t function, uint64_t kernel, uint64_t stack) {
  uint8_t *at = stream_reserve(out, ticks, MAX_VARINT * (size_t)6);
  if (!at) return;
  at = put_number(at, length);
  at = put_running(at, out, last, 0, call);
  at = put_number(at, action);
  at = put_number(at, function);
  at = put_number(at, kernel);
  at = put_number(at, stack);
  stream_commit(out, 110, at);
}

static inline void emit_gpu_kernel(struct stream *out, struct running *last, uint64_t ticks, uint64_t start, uint64_t length, uint64_t call, uint64_t stream, uint64_t name) {
  uint8_t *at = stream_reserve(out, ticks, MAX_VARINT * (size_t)5);
  if (!at) return;
  at = put_running(at, out, last, 1, start);
  at = put_number(at, length);
  at = put_running(at, out, last, 0, call);
  at = put_number(at, stream);
  at = put_number(at, name);
  stream_commit(out, 111, at);
}

static inline void emit_gpu_copy(struct stream *out, struct running *last, uint64_t ticks, uint64_t start, uint64_t length, uint64_t call, uint64_t stream, uint64_t bytes, uint64_t from, uint64_t to) {
  uint8_t *at = stream_reserve(out, ticks, MAX_VARINT * (size_t)7);
  if (!at) return;
  at = put_running(at, out, last, 1, start);
  at = put_number(at, length);
  at = put_running(at, out, last, 0, call);
  at = put_number(at, stream);
  at = put_number(at, bytes);
  at = put_number(at, from);
  at = put_number(at, to);
  stream_commit(out, 112, at);
}

static inline void emit_gpu_set(struct stream *out, struct running *last, uint64_t ticks, uint64_t start, uint64_t length, uint64_t call, uint64_t stream, uint64_t bytes) {
  uint8_t *at = stream_reserve(out, ticks, MAX_VARINT * (size_t)5);
  if (!at) return;
  at = put_running(at, out, last, 1, start);
  at = put_number(at, length);
  at = put_running(at, out, last, 0, call);
  at = put_number(at, stream);
  at = put_number(at, bytes);
  stream_commit(out, 113, at);
}

static inline void emit_gpu_event(struct stream *out, struct running *last, uint64_t ticks, uint64_t call, uint64_t stream, uint64_t event) {
  uint8_t *at = stream_reserve(out, ticks, MAX_VARINT * (size_t)3);
  if (!at) return;
  at = put_running(at, out, last, 0, call);
  at = put_number(at, stream);
  at = put_number(at, event);
  stream_commit(out, 114, at);
}

static inline void emit_gpu_await(struct stream *out, struct running *last, uint64_t ticks, uint64_t call, uint64_t context, uint64_t stream, uint64_t event) {
  uint8_t *at = stream_reserve(out, ticks, MAX_VARINT * (size_t)4);
  if (!at) return;
  at = put_running(at, out, last, 0, call);
  at = put_number(at, context);
  at = put_number(at, stream);
  at = put_number(at, event);
  stream_commit(out, 115, at);
}

static inline void emit_sample_detail(struct stream *out, uint64_t ticks, uint64_t flags, uint64_t kernel, uint64_t faults, uint64_t grown_kib) {
  uint8_t *at = stream_reserve(out, ticks, MAX_VARINT * (size_t)4);
  if (!at) return;
  at = put_number(at, flags);
  at = put_number(at, kernel);
  at = put_number(at, faults);
  at = put_number(at, grown_kib);
  stream_commit(out, 117, at);
}

static inline void emit_tasks_ran(struct stream *out, uint64_t ticks, uint64_t stack, uint64_t count, uint64_t nanos) {
  uint8_t *at = stream_reserve(out, ticks, MAX_VARINT * (size_t)3);
  if (!at) return;
  at = put_number(at, stack);
  at = put_number(at, count);
  at = put_number(at, nanos);
  stream_commit(out, 118, at);
}

static inline void emit_tests(struct stream *out, uint64_t ticks, uint64_t name, uint64_t calls) {
  uint8_t *at = stream_reserve(out, ticks, MAX_VARINT * (size_t)2);
  if (!at) return;
  at = put_number(at, name);
  at = put_number(at, calls);
  stream_commit(out, 119, at);
}
