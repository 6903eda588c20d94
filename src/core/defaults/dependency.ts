// What makes rows depend on each other, so that a random split would flatter a model.
import type { SplitRule } from '../splits/split'
import { countCopies } from './copies'
import type { TrainingSample } from './training-sample'
import type { Subjects } from './subjects'
import type { TimeAxis } from './time-axis'

export type TimeDependency = { by: 'time'; heldOutDays: number } & TimeAxis

export type Dependency =
  TimeDependency | ({ by: 'group' } & Subjects) | { by: 'copies'; columns: string[]; count: number }

/** The split that keeps dependent rows on the same side. */
export function splitFor(dependency: Dependency | null): SplitRule {
  if (!dependency) return { by: 'random' }
  if (dependency.by === 'copies') return { by: 'copies', columns: dependency.columns }
  return { by: dependency.by, column: dependency.column }
}

/**
 * Chooses the dependency that matters most. A drift over time comes first, since new rows are then later rows of the same
 * subjects. That does not hold where each subject has one outcome, which would then be known already. Copies are sought in
 * the sample's features.
 */
export function chooseDependency(
  sample: TrainingSample,
  subjects: Subjects | undefined,
  byTime: TimeDependency | null
): Dependency | null {
  if (byTime?.drifts && !subjects?.hasOneTarget) return byTime
  if (subjects) return { by: 'group', ...subjects }
  const compared = sample.features.filter(({ computed }) => !computed)
  const count = countCopies(compared, sample.table.rowCount)
  if (count > 0) return { by: 'copies', columns: compared.map(({ name }) => name), count }
  return byTime?.sign === 'order' ? byTime : null
}
