import type { ObjectivePoint } from './engine'
import type { ExitReason } from './svm'

/** A resumable computation. It yields every few milliseconds, and whoever drives it may pause or drop it. */
export type Steps<Result> = Generator<void, Result, void>

export function runToEnd<Result>(steps: Steps<Result>): Result {
  for (;;) {
    const next = steps.next()
    if (next.done) return next.value
  }
}

/** Where one machine's fit stands. The primal is infinite until a hard margin separates the rows. */
export type Standing = Omit<ObjectivePoint, 'seconds'>

/** What a solver asks of, and tells, whoever runs it. Neither affects the path that it takes. */
export interface Monitor {
  /** Why to stop now with the solution so far, if at all. */
  halt(): Extract<ExitReason, 'stopped' | 'time-limit'> | null
  /** Measuring costs a pass over the rows, so the monitor calls `measure` only when it wants to. */
  observe(measure: () => Standing): void
}

/** Reports often at first and then less, so that a chart has points for a short fit and a long one. */
export function timedMonitor(
  stopping: () => boolean,
  deadline: number,
  report: (standing: Standing) => void
): Monitor {
  const started = Date.now()
  let due = started + 1
  return {
    halt: () => (stopping() ? 'stopped' : Date.now() >= deadline ? 'time-limit' : null),
    observe: (measure) => {
      const now = Date.now()
      if (now <= due) return
      due = now + Math.min(200, 1 + (now - started) / 4)
      report(measure())
    }
  }
}
