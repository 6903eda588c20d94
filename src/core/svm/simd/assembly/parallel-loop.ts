// Parallel loops. The thread that owns a heap posts a loop in the heap's first bytes, in pieces that any idle
// thread can take as a helper. The owner takes pieces too, so a loop gets done whether or not anyone helps.
import { gramPiece, passPiece, whitenPiece } from './basis'
import { advance, correct, predict } from './interior'
import { kernelRowsPiece } from './kernel-cache'

export const enum Loop {
  KernelRows,
  Advance,
  Predict,
  Correct,
  BasisPass,
  Whiten,
  Gram
}

// The addresses of the shared control words, in bytes from the start of the heap. Words that threads contend
// for are in separate 64-byte cache lines. Bytes 0 to 63 are never written, because `unknownZero` in lanes.ts
// reads a zero from address 0.

/** The word here packs the number of unclaimed pieces (high 16 bits) and the index of the first one (low 16 bits). */
const UNCLAIMED: usize = 64
const UNFINISHED: usize = 128
const LOOP: usize = 192
const STATE: usize = 196
const OWNER_SLEEPS: usize = 200
const SLEEPERS: usize = 204
const FAILED: usize = 208
const RECALLS: usize = 212
const TOUCHED_PAGE: usize = 256
const EXPECTED_PAGE: usize = 260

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
  else gramPiece(state, piece)
}

/**
 * Tries to take and run one piece. Returns false if none is left. The owner takes pieces from the front and
 * helpers from the back, so that from loop to loop a core finds the same columns in its cache.
 */
function takePiece(isOwner: bool): bool {
  const ends = atomic.load<u32>(UNCLAIMED)
  if (!ends) return false
  const remaining = ends >> 16
  const first = ends & 0xffff
  const nextFirst = isOwner ? first + 1 : first
  const rest = remaining == 1 ? 0 : ((remaining - 1) << 16) | nextFirst
  // If another thread got there first, the caller tries again.
  if (atomic.cmpxchg<u32>(UNCLAIMED, ends, rest) != ends) return true
  // Read the loop and its state only after claiming a piece. The owner cannot post another loop until the
  // piece is finished.
  runPiece(load<Loop>(LOOP), load<usize>(STATE), isOwner ? first : first + remaining - 1)
  finishPiece()
  return true
}

/**
 * Counts a piece as done. The last one wakes the owner. A timed wait would be too slow, since Windows' timer
 * ticks only every 15 ms.
 */
function finishPiece(): void {
  const wasLast = atomic.sub<i32>(UNFINISHED, 1) == 1
  if (wasLast && atomic.load<i32>(OWNER_SLEEPS)) atomic.notify(UNFINISHED, 1)
}

/** Runs a loop of up to 65,535 pieces, each of which is given the address `state`. Returns when every piece is done. */
export function runInParallel(loop: Loop, state: usize, pieces: usize): void {
  if (pieces == 1) {
    runPiece(loop, state, 0)
    return
  }
  store<Loop>(LOOP, loop)
  store<usize>(STATE, state)
  atomic.store<usize>(UNFINISHED, pieces)
  atomic.store<usize>(UNCLAIMED, pieces << 16)
  if (atomic.load<i32>(SLEEPERS)) atomic.notify(UNCLAIMED, -1)
  while (takePiece(true)) {}
  // Helpers may still be running their last pieces. The owner spins for a while, and then sleeps.
  for (let spins = 0; ; spins++) {
    const remaining = atomic.load<i32>(UNFINISHED)
    if (!remaining) break
    if (spins <= SPINS / 4) continue
    // A helper that misses this flag has already changed the count, and then the wait returns at once.
    atomic.store<i32>(OWNER_SLEEPS, 1)
    atomic.wait<i32>(UNFINISHED, remaining, -1)
    atomic.store<i32>(OWNER_SLEEPS, 0)
  }
  // If a helper's piece trapped, the owner traps too.
  if (atomic.xchg<i32>(FAILED, 0)) unreachable()
}

/** Returns the number of calls to `recallHelpers` so far. A helper watches this counter to notice a new call. */
export function recallCount(): i32 {
  return atomic.load<i32>(RECALLS)
}

/** Makes every helper return from `helpOwner`, so that its thread can see what has changed. */
export function recallHelpers(): void {
  atomic.add<i32>(RECALLS, 1)
  atomic.notify(UNCLAIMED, -1)
}

/** Takes pieces of the owner's loops. Returns once `recallCount` differs from `knownRecalls`, or after one sleep. */
export function helpOwner(knownRecalls: i32): void {
  for (let spins = 0; recallCount() == knownRecalls; spins++) {
    if (takePiece(false) || touchPage()) spins = 0
    if (spins < SPINS) continue
    atomic.add<i32>(SLEEPERS, 1)
    if (recallCount() == knownRecalls) atomic.wait<i32>(UNCLAIMED, 0, SLEEP_NANOSECONDS)
    atomic.sub<i32>(SLEEPERS, 1)
    return
  }
}

/** A helper calls this when its piece has trapped. The owner then fails too, and does not wait for ever. */
export function abandonPiece(): void {
  atomic.store<i32>(FAILED, 1)
  finishPiece()
}

/**
 * Announces that these bytes will be written soon. The first write to a page is slow, so idle helpers write to
 * these pages first.
 */
export function expectWrites(from: usize, to: usize): void {
  store<usize>(TOUCHED_PAGE, max(load<usize>(TOUCHED_PAGE), from >> SYSTEM_PAGE_BITS))
  store<usize>(EXPECTED_PAGE, to >> SYSTEM_PAGE_BITS)
}

/**
 * Writes to the next expected page, or returns false if none is left. Swapping 0 for 0 is a write that changes
 * nothing, and reads nothing first.
 */
export function touchPage(): bool {
  const page = atomic.load<usize>(TOUCHED_PAGE)
  if (page >= atomic.load<usize>(EXPECTED_PAGE)) return false
  if (atomic.cmpxchg<usize>(TOUCHED_PAGE, page, page + 1) == page) atomic.cmpxchg<i32>(page << SYSTEM_PAGE_BITS, 0, 0)
  return true
}
