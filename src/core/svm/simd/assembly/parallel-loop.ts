// The first bytes of a heap, where its owner posts a loop in pieces for any idle thread to take.
// The owner takes pieces too, so a loop gets done whether or not anyone helps.
import { gramPiece, passPiece, whitenPiece } from './basis'
import { advance, correct, predict } from './interior'
import { addPiece } from './kernel-cache'

export const enum Loop { KernelRows, Advance, Predict, Correct, BasisPass, Whiten, Gram }

// Addresses. Words that threads fight over have a cache line each, and the first is left at 0 for lanes.ts.
const UNCLAIMED: usize = 64
const UNFINISHED: usize = 128
const LOOP: usize = 192
const STATE: usize = 196
const OWNER_SLEEPS: usize = 200
const SLEEPERS: usize = 204
const FAILED: usize = 208
const CALLS: usize = 212
const TOUCHED_PAGE: usize = 256
const EXPECTED_PAGE: usize = 260

/** Long enough to outlast the owner's work between two loops, because waking a thread is slow. */
const SPINS = 600_000
const SYSTEM_PAGE_BITS: usize = 12

function runPiece(loop: Loop, state: usize, piece: usize): void {
  if (loop == Loop.KernelRows) addPiece(state, piece)
  else if (loop == Loop.Advance) advance(state, piece)
  else if (loop == Loop.Predict) predict(state, piece)
  else if (loop == Loop.Correct) correct(state, piece)
  else if (loop == Loop.BasisPass) passPiece(state, piece)
  else if (loop == Loop.Whiten) whitenPiece(state, piece)
  else gramPiece(state, piece)
}

/**
 * The owner takes pieces from the front and helpers from the back, so that from loop to loop a core
 * finds the same columns in its cache. One word holds both ends: how many are left, and the first.
 */
function takePiece(owner: bool): bool {
  const ends = atomic.load<u32>(UNCLAIMED)
  if (!ends) return false
  const left = ends >> 16, first = ends & 0xffff
  const rest = left == 1 ? 0 : (left - 1) << 16 | (first + <u32>owner)
  if (atomic.cmpxchg<u32>(UNCLAIMED, ends, rest) != ends) return true
  // The loop cannot change while this piece is unfinished, so it is safe to read only now.
  runPiece(load<Loop>(LOOP), load<usize>(STATE), owner ? first : first + left - 1)
  finishPiece()
  return true
}

/** The last piece wakes the owner. A timed wait would not do: Windows' timer ticks only every 15 ms. */
function finishPiece(): void {
  if (atomic.sub<i32>(UNFINISHED, 1) == 1 && atomic.load<i32>(OWNER_SLEEPS)) atomic.notify(UNFINISHED, 1)
}

/** Returns when every piece is done. There may be up to 65,535. */
export function share(loop: Loop, state: usize, pieces: usize): void {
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
  for (let spins = 0, left = 0; (left = atomic.load<i32>(UNFINISHED)); spins++) {
    if (spins <= SPINS / 4) continue
    // A helper that misses this flag has already changed the count, and then the wait returns at once.
    atomic.store<i32>(OWNER_SLEEPS, 1)
    atomic.wait<i32>(UNFINISHED, left, -1)
    atomic.store<i32>(OWNER_SLEEPS, 0)
  }
  if (atomic.xchg<i32>(FAILED, 0)) unreachable()
}

/** How often `callHelpers` has run. */
export function helperCalls(): i32 {
  return atomic.load<i32>(CALLS)
}

/** Makes every helper return, to see what has changed. */
export function callHelpers(): void {
  atomic.add<i32>(CALLS, 1)
  atomic.notify(UNCLAIMED, -1)
}

/** Takes pieces of the owner's loops, until it is called again or has slept for a while. */
export function help(calls: i32): void {
  for (let spins = 0; helperCalls() == calls; spins++) {
    if (takePiece(false) || touchPage()) spins = 0
    if (spins < SPINS) continue
    atomic.add<i32>(SLEEPERS, 1)
    if (helperCalls() == calls) atomic.wait<i32>(UNCLAIMED, 0, 20_000_000)
    atomic.sub<i32>(SLEEPERS, 1)
    return
  }
}

/** For a helper whose piece has trapped: the owner then fails too, and does not wait for ever. */
export function abandonPiece(): void {
  atomic.store<i32>(FAILED, 1)
  finishPiece()
}

/** Says that these bytes will be written soon. The first write to a page is slow, so idle helpers make it. */
export function expectWrites(from: usize, to: usize): void {
  store<usize>(TOUCHED_PAGE, max(load<usize>(TOUCHED_PAGE), from >> SYSTEM_PAGE_BITS))
  store<usize>(EXPECTED_PAGE, to >> SYSTEM_PAGE_BITS)
}

/** Returns false if no expected page is left. Swapping 0 for 0 is a write that changes nothing, and reads nothing first. */
export function touchPage(): bool {
  const page = atomic.load<usize>(TOUCHED_PAGE)
  if (page >= atomic.load<usize>(EXPECTED_PAGE)) return false
  if (atomic.cmpxchg<usize>(TOUCHED_PAGE, page, page + 1) == page) atomic.cmpxchg<i32>(page << SYSTEM_PAGE_BITS, 0, 0)
  return true
}
