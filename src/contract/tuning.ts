import { z } from 'zod'
import { fitSettingsSchema } from '#core/settings/settings'
import { searchOptionsSchema } from '#core/search/options'
import type { FinishedGridSearch, GridSearch } from '#core/search/record'
import { id, takes } from './endpoint'

export const tuningContract = {
  /**
   * Runs a grid search. It stores no model: the window applies a candidate with `changeFor`. If stopped, it returns
   * the results so far.
   */
  'tune.search': takes(
    z.object({ versionId: id, settings: fitSettingsSchema, options: searchOptionsSchema })
  ).returns<FinishedGridSearch, GridSearch>()
}
