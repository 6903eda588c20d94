import { z } from 'zod'
import { correlationMethods, type Correlations } from '#core/explore/correlations'
import type { Finding } from '#core/explore/findings'
import type { ColumnPairs } from '#core/explore/pairs'
import type { Distribution, Scatter } from '#presentation/explore'
import { id, takes } from './endpoint'
import { rankingSettings } from './features'

/** The positive class sets the order of the classes, and so their colours. */
const training = rankingSettings.extend({ positive: z.string().nullable().optional() })
/** With `training`, a view is split by the target and sees only its training rows. With null it sees all rows. */
const explored = z.object({ versionId: id, training: training.nullable() })
const ofColumn = explored.extend({ column: z.string() })
const ofPlane = explored.extend({ x: z.string(), y: z.string() })
const twoNumbers = z.tuple([z.number(), z.number()])

export const exploreContract = {
  'explore.findings': takes(explored).returns<Finding[]>(),
  'explore.distribution': takes(ofColumn).returns<Distribution>(),
  'explore.barRows': takes(ofColumn.extend({ bar: z.number().int().min(0) })).returns<Int32Array>(),
  'explore.scatter': takes(
    ofPlane.extend({ viewport: z.object({ x: twoNumbers, y: twoNumbers }).nullable() })
  ).returns<Scatter>(),
  'explore.loopRows': takes(
    ofPlane.extend({ loop: z.array(twoNumbers), hiddenGroups: z.array(z.number()) })
  ).returns<Int32Array>(),
  /** Of the numeric columns, or of those most related to the target if there are `available` many more. */
  'explore.correlations': takes(explored.extend({ method: z.enum(correlationMethods) })).returns<
    Correlations & { available: number; rowCount: number }
  >(),
  'explore.pairs': takes(z.object({ versionId: id, training })).returns<ColumnPairs>()
}
