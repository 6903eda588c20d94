import { z } from 'zod'
import { correlationMethods, type Correlations } from '#core/explore/correlations'
import type { Distribution } from '#core/explore/distribution'
import type { Finding } from '#core/explore/findings'
import type { Pairs } from '#core/explore/pairs'
import type { Scatter } from '#core/explore/scatter'
import { id, takes } from './endpoint'
import { rankingSettings } from './features'

/** With `training`, a view is split by the target and sees only its training rows. With null it sees all rows. */
const scoped = z.object({ versionId: id, training: rankingSettings.nullable() })
const ofColumn = scoped.extend({ column: z.string() })
const ofPlane = scoped.extend({ x: z.string(), y: z.string() })
const twoNumbers = z.tuple([z.number(), z.number()])

export const exploreContract = {
  'explore.findings': takes(scoped).returns<Finding[]>(),
  'explore.distribution': takes(ofColumn).returns<Distribution>(),
  'explore.barRows': takes(ofColumn.extend({ bar: z.number().int().min(0) })).returns<Int32Array>(),
  'explore.scatter': takes(
    ofPlane.extend({ viewport: z.object({ x: twoNumbers, y: twoNumbers }).nullable() })
  ).returns<Scatter>(),
  'explore.loopRows': takes(
    ofPlane.extend({ loop: z.array(twoNumbers), hiddenGroups: z.array(z.number()) })
  ).returns<Int32Array>(),
  /** Of the numeric columns, or of those most related to the target if there are `available` many more. */
  'explore.correlations': takes(scoped.extend({ method: z.enum(correlationMethods) })).returns<
    Correlations & { available: number; rowCount: number }
  >(),
  'explore.pairs': takes(z.object({ versionId: id, training: rankingSettings })).returns<Pairs>()
}
