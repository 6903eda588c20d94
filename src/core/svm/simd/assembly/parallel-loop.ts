// Parallel loops. The thread that owns a heap posts a loop in the heap's first bytes, in pieces that any idle
// thread can take as a helper. The owner takes pieces too, so a loop gets done whether or not anyone helps.
import { gramPiece, passPiece, whitenPiece } from './basis'
import { eliminatePiece, mirrorPiece, solvePiece } from './block-matrix'
import { advance, correct, predict } from './interior'
import { kernelRowsPiece } from './kernel-cache'
import { batchKernelPiece, combineRowsPiece, freeBiasPiece, gradientPiece, sumRowsPiece } from './learning'

export const enum Loop {
  KernelRows,
  Advance,
  Predict,
  Correct,
  BasisPass,
  Whiten,
  Gram,
  SolvePivot,
  Eliminate,
  Mirror,
  BatchKernel,
  SumRows,
  FreeBias,
  CombineRows,
  Gradient
}

// The addresses of the shared control words, in bytes from the start of the heap. Words that threads contend
// for are in separate 64-byte cache lines. Bytes 0 to 63 are never written, because `unknownZero` in lanes.ts
// reads a zero from address 0.

/** The word here packs the number of unclaimed pieces (high 16 bits) and the index of the first one (low 16 bits). */
const UNCLAIMED_ADDRESS: usize = 64
/** The count of pieces that are not finished yet. */
const UNFINISHED_ADDRESS: usize = 128
/** The current `Loop`, and the address of the state that its pieces receive. */
const LOOP_ADDRESS: usize = 192
const STATE_ADDRESS: usize = 196
/** A flag that is set while the owner sleeps, and the count of sleeping helpers. */
const OWNER_SLEEPS_ADDRESS: usize = 200
const SLEEPERS_ADDRESS: usize = 204
/** A flag that a helper sets when its piece traps. */
const FAILED_ADDRESS: usize = 208
/** The count of calls to `interruptHelpers`. */
const INTERRUPTS_ADDRESS: usize = 212
/** The next page to touch, and the end of the pages that will be written: see `expectWrites`. */
const TOUCHED_PAGE_ADDRESS: usize = 256
const EXPECTED_PAGE_ADDRESS: usize = 260

/**
 * How many times a helper polls for work before it sleeps. Waking a thread is slow, so the polling lasts
 * longer than the owner's work between two loops.
 */
const SPINS = 600_000
const SLEEP_NANOSECONDS = 20_000_000
const SYSTEM_PAGE_BITS: usize = 12

function runPiece(loop: Loop, state: usize, piece: usize): void {
  if (loop == Loop.KernelRows) kernelRowsPiece(state, piece)
  else if (loop == Loop.Advance) advance(state, piece)
  else if (loop == Loop.Predict) predict(state, piece)
  else if (loop == Loop.Correct) correct(state, piece)
  else if (loop == Loop.BasisPass) passPiece(state, piece)
  else if (loop == Loop.Whiten) whitenPiece(state, piece)
  else if (loop == Loop.Gram) gramPiece(state, piece)
  else if (loop == Loop.SolvePivot) solvePiece(state, piece)
  else if (loop == Loop.Eliminate) eliminatePiece(state, piece)
  else if (loop == Loop.Mirror) mirrorPiece(state, piece)
  else if (loop == Loop.BatchKernel) batchKernelPiece(state, piece)
  else if (loop == Loop.SumRows) sumRowsPiece(state, piece)
  else if (loop == Loop.FreeBias) freeBiasPiece(state, piece)
  else if (loop == Loop.CombineRows) combineRowsPiece(state, piece)
  else gradientPiece(state, piece)
}

/**
 * Tries to take and run one piece. Returns false if none is left. The owner takes pieces from the front and
 * helpers from the back, so that from loop to loop a core finds the same columns in its cache.
 */
function takePiece(isOwner: bool): bool {
  const unclaimed = atomic.load<u32>(UNCLAIMED_ADDRESS)
  if (!unclaimed) return false
  const remaining = unclaimed >> 16
  const first = unclaimed & 0xffff
  const nextFirst = isOwner ? first + 1 : first
  const unclaimedAfter = remaining == 1 ? 0 : ((remaining - 1) << 16) | nextFirst
  // If another thread got there first, the caller tries again.
  if (atomic.cmpxchg<u32>(UNCLAIMED_ADDRESS, unclaimed, unclaimedAfter) != unclaimed) return true
  // Read the loop and its state only after claiming a piece. The owner cannot post another loop until the
  // piece is finished.
  runPiece(load<Loop>(LOOP_ADDRESS), load<usize>(STATE_ADDRESS), isOwner ? first : first + remaining - 1)
  finishPiece()
  return true
}

/**
 * Counts a piece as done. The last one wakes the owner. A timed wait would be too slow, since Windows' timer
 * ticks only every 15 ms.
 */
function finishPiece(): void {
  const wasLast = atomic.sub<i32>(UNFINISHED_ADDRESS, 1) == 1
  if (wasLast && atomic.load<i32>(OWNER_SLEEPS_ADDRESS)) atomic.notify(UNFINISHED_ADDRESS, 1)
}

/** Runs a loop of up to 65,535 pieces, each of which is given the address `state`. Returns when every piece is done. */
export function runInParallel(loop: Loop, state: usize, pieces: usize): void {
  if (pieces == 1) {
    runPiece(loop, state, 0)
    return
  }
  store<Loop>(LOOP_ADDRESS, loop)
  store<usize>(STATE_ADDRESS, state)
  atomic.store<usize>(UNFINISHED_ADDRESS, pieces)
  atomic.store<usize>(UNCLAIMED_ADDRESS, pieces << 16)
  if (atomic.load<i32>(SLEEPERS_ADDRESS)) atomic.notify(UNCLAIMED_ADDRESS, -1)
  while (takePiece(true)) {}
  // Helpers may still be running their last pieces. The owner spins for a while, and then sleeps.
  for (let spins = 0; ; spins++) {
    const remaining = atomic.load<i32>(UNFINISHED_ADDRESS)
    if (!remaining) break
    if (spins <= SPINS / 4) continue
    // A helper that misses this flag has already changed the count, and then the wait returns at once.
    atomic.store<i32>(OWNER_SLEEPS_ADDRESS, 1)
    atomic.wait<i32>(UNFINISHED_ADDRESS, remaining, -1)
    atomic.store<i32>(OWNER_SLEEPS_ADDRESS, 0)
  }
  // If a helper's piece trapped, the owner traps too.
  if (atomic.xchg<i32>(FAILED_ADDRESS, 0)) unreachable()
}

/** Returns the number of calls to `interruptHelpers` so far. A helper watches this counter to notice a new call. */
export function interruptCount(): i32 {
  return atomic.load<i32>(INTERRUPTS_ADDRESS)
}

/** Makes every helper return from `helpOwner`, so that its thread can see what has changed. */
export function interruptHelpers(): void {
  atomic.add<i32>(INTERRUPTS_ADDRESS, 1)
  atomic.notify(UNCLAIMED_ADDRESS, -1)
}

/**
 * Takes pieces of the owner's loops. Returns once `interruptCount` differs from `knownInterrupts`, or after one sleep.
 */
export function helpOwner(knownInterrupts: i32): void {
  for (let spins = 0; interruptCount() == knownInterrupts; spins++) {
    if (takePiece(false) || touchPage()) spins = 0
    if (spins < SPINS) continue
    atomic.add<i32>(SLEEPERS_ADDRESS, 1)
    if (interruptCount() == knownInterrupts) atomic.wait<i32>(UNCLAIMED_ADDRESS, 0, SLEEP_NANOSECONDS)
    atomic.sub<i32>(SLEEPERS_ADDRESS, 1)
    return
  }
}

/** A helper calls this when its piece has trapped. The owner then fails too, and does not wait for ever. */
export function abandonPiece(): void {
  atomic.store<i32>(FAILED_ADDRESS, 1)
  finishPiece()
}

/**
 * Announces that these bytes will be written soon. The first write to a page is slow, so idle helpers write to
 * these pages first.
 */
export function expectWrites(from: usize, to: usize): void {
  store<usize>(TOUCHED_PAGE_ADDRESS, max(load<usize>(TOUCHED_PAGE_ADDRESS), from >> SYSTEM_PAGE_BITS))
  store<usize>(EXPECTED_PAGE_ADDRESS, to >> SYSTEM_PAGE_BITS)
}

/**
 * Writes to the next expected page, or returns false if none is left. Swapping 0 for 0 is a write that changes
 * nothing, and reads nothing first.
 */
export function touchPage(): bool {
  const page = atomic.load<usize>(TOUCHED_PAGE_ADDRESS)
  if (page >= atomic.load<usize>(EXPECTED_PAGE_ADDRESS)) return false
  if (atomic.cmpxchg<usize>(TOUCHED_PAGE_ADDRESS, page, page + 1) == page)
    atomic.cmpxchg<i32>(page << SYSTEM_PAGE_BITS, 0, 0)
  return true
}
