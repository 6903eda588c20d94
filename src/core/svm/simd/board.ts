import type { Memory, Routines } from './module'

/** Routines whose first parameter is the number of a piece, and whose pieces are independent. */
const sharedRoutines = ['addKernelRows', 'advance', 'predict', 'correct'] as const
type SharedRoutine = (typeof sharedRoutines)[number]

export const boardBytes = 512

// Indexes of the board's words. Those that threads fight over have a cache line each.
const unclaimed = 0
const unfinished = 16
const routineIndex = 32
const parameterCount = 33
const pieceCount = 34
const sleepers = 35
const failed = 36
const firstParameter = 48

const spinsBeforeSleep = 40_000

/**
 * The first bytes of a heap, where its owner posts a job in pieces for any idle thread to take.
 * The owner takes pieces too, so a job gets done whether or not anyone helps.
 */
export class Board {
  private readonly words: Int32Array

  constructor(
    memory: Memory,
    private readonly routines: Routines
  ) {
    this.words = new Int32Array(memory.buffer, 0, boardBytes / 4)
  }

  /** Returns when every piece is done. The parameters are whole numbers or addresses. */
  share(routine: SharedRoutine, pieces: number, parameters: number[]): void {
    const { words } = this
    if (pieces === 1) return void this.routines[routine](0, ...parameters)
    words[routineIndex] = sharedRoutines.indexOf(routine)
    words[parameterCount] = parameters.length
    words[pieceCount] = pieces
    words.set(parameters, firstParameter)
    Atomics.store(words, unfinished, pieces)
    Atomics.store(words, unclaimed, pieces)
    if (Atomics.load(words, sleepers) > 0) Atomics.notify(words, unclaimed)
    while (this.takePiece(true));
    for (let spins = 0, left; (left = Atomics.load(words, unfinished)) > 0; spins++)
      if (spins > spinsBeforeSleep) Atomics.wait(words, unfinished, left, 0.2)
    if (Atomics.exchange(words, failed, 0)) throw new Error(`${routine} failed on another thread.`)
  }

  /** Takes pieces of the owner's jobs for as long as `wanted` says so. */
  help(wanted: () => boolean): void {
    const { words } = this
    while (wanted()) {
      let spins = 0
      while (spins < spinsBeforeSleep && Atomics.load(words, unclaimed) === 0) spins++
      if (spins < spinsBeforeSleep) {
        while (this.takePiece(false));
        continue
      }
      Atomics.add(words, sleepers, 1)
      if (wanted()) Atomics.wait(words, unclaimed, 0, 20)
      Atomics.sub(words, sleepers, 1)
    }
  }

  /** Makes sleeping helpers ask again whether they are wanted. */
  wake(): void {
    Atomics.notify(this.words, unclaimed)
  }

  private takePiece(owner: boolean): boolean {
    const { words } = this
    const left = Atomics.load(words, unclaimed)
    if (left === 0) return false
    if (Atomics.compareExchange(words, unclaimed, left, left - 1) !== left) return true
    // The job cannot change while this piece is unfinished, so it is safe to read only now.
    const parameters = [words[pieceCount] - left]
    for (let index = 0; index < words[parameterCount]; index++) parameters.push(words[firstParameter + index])
    try {
      this.routines[sharedRoutines[words[routineIndex]]](...parameters)
    } catch (error) {
      if (!owner) Atomics.store(words, failed, 1)
      throw error
    } finally {
      Atomics.sub(words, unfinished, 1)
    }
    return true
  }
}
