import type { ObjectivePoint } from './engine'
import type { ExitReason } from './svm'

/** A resumable computation. It yields every few milliseconds, and whoever drives it may pause or drop it. */
export type Resumable<Result> = Generator<void, Result, void>

export function runToEnd<Result>(steps: Resumable<Result>): Result {
  for (;;) {
    const next = steps.next()
    if (next.done) return next.value
  }
}

/** Where one machine's fit stands. The primal is infinite until a hard margin separates the rows. */
export type Objectives = Omit<ObjectivePoint, 'seconds'> & {
  /** In a sweep, how many fits at this kernel came before. */
  earlierFits?: number
}

/** What a solver asks of, and tells, whoever runs it. Neither affects the path that it takes. */
export interface Monitor {
  /** Why to stop now with the solution so far, if at all. */
  halt(): Extract<ExitReason, 'stopped' | 'time-limit'> | null
  /** Measuring costs a pass over the rows, so the monitor calls `measure` only when it wants to. */
  observe(steps: number, measure: () => Objectives): void
}

/** Lets points through ten times a second and, if `detailed`, also whenever the steps have grown by a fifth. */
export function pacer(detailed: boolean): (steps: number) => boolean {
  let dueSteps = detailed ? 0 : Infinity
  let dueTime = Date.now() + 100
  return (steps) => {
    if (steps < dueSteps && Date.now() < dueTime) return false
    if (detailed) dueSteps = steps < 20 ? steps + 1 : 1.2 * steps
    dueTime = Date.now() + 100
    return true
  }
}

export function pacedMonitor(
  stopping: () => boolean,
  { deadline, detailed }: { deadline: number; detailed: boolean },
  report: (objectives: Objectives) => void
): Monitor {
  const isDue = pacer(detailed)
  return until(deadline, {
    halt: () => (stopping() ? 'stopped' : null),
    observe: (steps, measure) => {
      if (isDue(steps)) report(measure())
    }
  })
}

/** The same monitor, with a time limit of its own as well. */
export function until(deadline: number, { halt, observe }: Monitor): Monitor {
  return { halt: () => halt() ?? (Date.now() >= deadline ? 'time-limit' : null), observe }
}
