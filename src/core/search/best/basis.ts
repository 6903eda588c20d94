// Decides when the winner of a search is fitted on a basis: an approximation that uses only some rows as its vectors.
import { conflictIn } from '../../settings/settings'
import { sqlKernelLimits } from '../../svm/sql-limits'
import type { ConfigurationChange } from './configuration'
import type { Budget } from './effort'
import type { BestSearchContext } from './search-space'
import { effectiveClassCount, type TunedConfiguration } from './tune-configuration'

/** An exact fit is too slow once a machine has this many support vectors for each row of the basis. */
const VECTORS_PER_BASIS_ROW = 12
/** A smaller basis is not worth trying, even if no larger one could be exported as SQL. */
const MIN_BASIS_ROWS = 300

export interface BasisPlan {
  change: ConfigurationChange & { basis: number }
  /** True if an exact fit would be too slow. Otherwise it would only be too large for SQL. */
  isRequired: boolean
}

/** Returns null if an exact fit of the trial to all the training rows is usable, or if it cannot have a basis. */
export function planBasis(
  { target, space }: BestSearchContext,
  { basisRowCount }: Budget,
  { settings, supportShare, sqlColumnCount }: TunedConfiguration
): BasisPlan | null {
  if (settings.basis !== null || space.fixed.includes('basis') || settings.kernel === 'linear') return null
  const maxVectorsInSql = Math.min(
    sqlKernelLimits.supportVectors,
    Math.floor(sqlKernelLimits.numbers / sqlColumnCount)
  )
  const basis = Math.min(basisRowCount, Math.max(MIN_BASIS_ROWS, maxVectorsInSql))
  const loss = space.fixed.includes('loss') ? settings.loss : 'squared'
  if (conflictIn({ ...settings, basis, loss })) return null

  const vectorCount = supportShare * space.trainingRowCount
  // Each one-against-one machine is trained on the rows of two classes.
  const vectorsPerMachine = (vectorCount * 2) / effectiveClassCount(target)
  const isRequired = vectorsPerMachine > VECTORS_PER_BASIS_ROW * basisRowCount
  const helpsSql = vectorCount > maxVectorsInSql && basis <= maxVectorsInSql
  return isRequired || helpsSql ? { change: { basis, loss }, isRequired } : null
}
