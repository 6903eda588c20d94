import { z } from 'zod'
import { correlationMethods, type Correlations } from '#core/explore/correlations'
import type { Finding } from '#core/explore/findings'
import type { ColumnPairs } from '#core/explore/pairs'
import type { Distribution, Scatter } from '#presentation/explore'
import { id, takes } from './endpoint'
import { rankingSettings } from './features'

/** The positive class sets the order of the classes, and so their colours. */
const trainingSettings = rankingSettings.extend({ positive: z.string().nullable().optional() })
/** With `training`, a view is split by the target and sees only its training rows. With null it sees all rows. */
const viewRequest = z.object({ versionId: id, training: trainingSettings.nullable() })
const columnRequest = viewRequest.extend({ column: z.string() })
const planeRequest = viewRequest.extend({ x: z.string(), y: z.string() })
const twoNumbers = z.tuple([z.number(), z.number()])

export const exploreContract = {
  'explore.findings': takes(viewRequest).returns<Finding[]>(),
  'explore.distribution': takes(columnRequest).returns<Distribution>(),
  'explore.barRows': takes(columnRequest.extend({ bar: z.number().int().min(0) })).returns<Int32Array>(),
  'explore.scatter': takes(
    planeRequest.extend({ viewport: z.object({ x: twoNumbers, y: twoNumbers }).nullable() })
  ).returns<Scatter>(),
  'explore.loopRows': takes(
    planeRequest.extend({ loop: z.array(twoNumbers), hiddenGroups: z.array(z.number()) })
  ).returns<Int32Array>(),
  /** Correlates the numeric columns. If too many are `available`, it takes those most related to the target. */
  'explore.correlations': takes(viewRequest.extend({ method: z.enum(correlationMethods) })).returns<
    Correlations & { available: number; rowCount: number }
  >(),
  'explore.pairs': takes(z.object({ versionId: id, training: trainingSettings })).returns<ColumnPairs>()
}
