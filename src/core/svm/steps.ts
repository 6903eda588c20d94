// How a running solver is paused, halted and observed.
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

/** The state of one machine's fit. The primal is infinite until a hard margin separates the rows. */
export type Objectives = Omit<ObjectivePoint, 'seconds'> & {
  /** In a sweep, the number of earlier fits with the same kernel. */
  earlierFits?: number
}

/** Lets the caller halt and observe a solver. Neither method affects the path that the solver takes. */
export interface Monitor {
  /** Returns a reason to stop now with the solution so far, or null to go on. */
  halt(): Extract<ExitReason, 'stopped' | 'time-limit'> | null
  /** Measuring costs a pass over the rows, so the monitor calls `measure` only when a report is due. */
  observe(steps: number, measure: () => Objectives): void
}

const millisecondsBetweenPoints = 100
/** A detailed chart gets a point for each of its first steps, and then whenever the steps have grown by a fifth. */
const firstSteps = 20
const stepGrowth = 1.2

/**
 * Makes a test of whether the next point is due. One is due ten times a second and, if `detailed`, as the steps grow.
 */
export function createPacer(detailed: boolean): (steps: number) => boolean {
  let dueSteps = detailed ? 0 : Infinity
  let dueTime = Date.now() + millisecondsBetweenPoints
  return (steps) => {
    if (steps < dueSteps && Date.now() < dueTime) return false
    if (detailed) dueSteps = steps < firstSteps ? steps + 1 : stepGrowth * steps
    dueTime = Date.now() + millisecondsBetweenPoints
    return true
  }
}

/** Makes a monitor that reports the objectives when a point is due, and halts on a stop or at the deadline. */
export function pacedMonitor(
  isStopping: () => boolean,
  { deadline, detailed }: { deadline: number; detailed: boolean },
  report: (objectives: Objectives) => void
): Monitor {
  const isDue = createPacer(detailed)
  return withDeadline(deadline, {
    halt: () => (isStopping() ? 'stopped' : null),
    observe: (steps, measure) => {
      if (isDue(steps)) report(measure())
    }
  })
}

/** Returns the same monitor, which also halts once `Date.now()` reaches the deadline. */
export function withDeadline(deadline: number, { halt, observe }: Monitor): Monitor {
  return { halt: () => halt() ?? (Date.now() >= deadline ? 'time-limit' : null), observe }
}
