import { z } from 'zod'
import { fitSettingsSchema } from '#core/model/settings'
import { searchOptionsSchema } from '#core/tune/options'
import type { FinishedSearch, Search } from '#core/tune/record'
import { id, takes } from './endpoint'

export { describePlace, describeSheet, isScored, leaders, onSheet, sameCandidate } from '#core/tune/cell'
export { rungOf, valueAt } from '#core/tune/ladder'
export { defaultSearchOptions, type SearchMetric, searchMetrics } from '#core/tune/options'
export { changeFor, describeSearch } from '#core/tune/record'
export { describeTuning, tuningEffect } from '#core/tune/tuned'

export const tuningContract = {
  /** Fits nothing for keeps: the window applies a cell with `changeFor`. A stop keeps the cells that are done. */
  'tune.search': takes(
    z.object({ versionId: id, settings: fitSettingsSchema, options: searchOptionsSchema })
  ).returns<FinishedSearch, Search>()
}
