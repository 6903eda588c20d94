import { cancelled } from './errors'

export interface Progress {
  message: string
  /** From 0 to 1, or null when there is no telling. */
  fraction: number | null
}

/** The line between a long computation and whoever waits for it. */
export interface Work {
  /** True once the user has asked to stop and keep what is done. */
  readonly stopping: boolean
  /** Cheap to call often: the listener thins the reports. */
  report(progress: Progress): void
  /** Lets requests in, and throws `cancelled()` after a cancel. Await it at least every 100 ms. */
  checkpoint(): Promise<void>
}

/** For work that nobody watches or interrupts. */
export const unattended: Work = {
  stopping: false,
  report: () => undefined,
  checkpoint: () => Promise.resolve()
}

/** One stage of a larger job: its progress fills the share of the whole between `from` and `to`. */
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

/** For a part of some work whose own progress would only confuse. */
export function unreported(work: Work): Work {
  return Object.assign(stage(work, 0, 1), { report: unattended.report })
}

/** For work that is of no use in part. It can still be cancelled. */
export function unstoppable(work: Work): Work {
  return { stopping: false, report: (progress) => work.report(progress), checkpoint: () => work.checkpoint() }
}

/** For work that is slow to wind down, and worth only the parts that it has handed over: a stop drops it at once. */
export async function untilStopped(work: Work, run: (work: Work) => Promise<unknown>): Promise<void> {
  const stopped = cancelled()
  async function checkpoint(): Promise<void> {
    await work.checkpoint()
    if (work.stopping) throw stopped
  }
  await run(Object.assign(stage(work, 0, 1), { checkpoint })).catch((error: unknown) => {
    if (error !== stopped) throw error
  })
}
