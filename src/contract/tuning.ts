import { z } from 'zod'
import { fitSettingsSchema } from '#core/settings/settings'
import { searchOptionsSchema } from '#core/search/options'
import type { FinishedSearch, Search } from '#core/search/record'
import { id, takes } from './endpoint'

export const tuningContract = {
  /** Fits nothing for keeps: the window applies a cell with `changeFor`. A stop keeps the cells that are done. */
  'tune.search': takes(
    z.object({ versionId: id, settings: fitSettingsSchema, options: searchOptionsSchema })
  ).returns<FinishedSearch, Search>()
}
