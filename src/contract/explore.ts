import { z } from 'zod'
import { correlationMethods, type Correlations } from '#core/explore/correlations'
import type { Finding } from '#core/explore/findings'
import type { ColumnPairs } from '#core/explore/pairs'
import type { Distribution, Scatter } from '#presentation/explore'
import { id, takes } from './endpoint'
import { targetAndHoldoutSettings } from './features'

/** The settings that define the target and the training rows. `positive` sets the order and colours of the classes. */
const trainingSettings = targetAndHoldoutSettings.extend({ positive: z.string().nullable().optional() })
/** With `training`, a chart uses only the training rows and groups them by the target. With null, it uses all rows. */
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
  /** Returns the rows inside a lasso. `loop` lists the corners of its polygon. */
  'explore.loopRows': takes(
    planeRequest.extend({ loop: z.array(twoNumbers), hiddenGroups: z.array(z.number()) })
  ).returns<Int32Array>(),
  /**
   * Correlates the numeric columns. If there are too many, it takes the ones most related to the target. `available` is
   * the number of numeric columns before that limit.
   */
  'explore.correlations': takes(viewRequest.extend({ method: z.enum(correlationMethods) })).returns<
    Correlations & { available: number; rowCount: number }
  >(),
  'explore.pairs': takes(z.object({ versionId: id, training: trainingSettings })).returns<ColumnPairs>()
}
