import { cancelled } from './errors'

export interface Progress {
  message: string
  /** The fraction done, from 0 to 1, or null if the amount of work is unknown. */
  fraction: number | null
}

/** A long computation uses this to report its progress, and to learn of a stop or a cancel. */
export interface Work {
  /** True once the user has asked to stop and keep what is done. */
  readonly stopping: boolean
  /** It is cheap to call this often, because the listener throttles the reports. */
  report(progress: Progress): void
  /** Lets pending messages be handled, and throws `cancelled()` after a cancel. Await it at least every 100 ms. */
  checkpoint(): Promise<void>
}

/** Pass this to a computation that nobody watches or interrupts. */
export const unattended: Work = {
  stopping: false,
  report: () => undefined,
  checkpoint: () => Promise.resolve()
}

/**
 * Makes the `Work` for one stage of a larger job. Its progress fills the share of the whole between `from` and `to`.
 */
export function stage(work: Work, from: number, to: number, message?: string): Work {
  return {
    get stopping() {
      return work.stopping
    },
    report: (progress) =>
      work.report({
        message: message ?? progress.message,
        fraction: progress.fraction === null ? null : from + (to - from) * progress.fraction
      }),
    checkpoint: () => work.checkpoint()
  }
}

/** Drops the progress reports of a part of some work, where they would only confuse. */
export function unreported(work: Work): Work {
  return Object.assign(stage(work, 0, 1), { report: unattended.report })
}

/** Makes work ignore a stop request, for results that are useless unless complete. It can still be cancelled. */
export function unstoppable(work: Work): Work {
  return { stopping: false, report: (progress) => work.report(progress), checkpoint: () => work.checkpoint() }
}

/**
 * Runs some work, and abandons it at its next checkpoint after a stop. Use it for work that is slow to stop
 * and has already delivered its useful results.
 */
export async function untilStopped(work: Work, run: (work: Work) => Promise<unknown>): Promise<void> {
  const stopped = cancelled()
  async function checkpoint(): Promise<void> {
    await work.checkpoint()
    if (work.stopping) throw stopped
  }
  // A spread would freeze `stopping`, which is a getter.
  const droppable = Object.assign(stage(work, 0, 1), { checkpoint })
  await run(droppable).catch((error: unknown) => {
    if (error !== stopped) throw error
  })
}
