import { z } from 'zod'
import { choicesSchema } from '#core/defaults/decide'
import { type BestSearch, efforts } from '#core/search/best/find-best'
import { id, takes } from './endpoint'
import type { ModelSummary } from './models'

export const bestContract = {
  /** Stores the winner as the dataset's draft, and now and then the best so far. A stop ends the search with that. */
  'best.search': takes(
    z.object({ versionId: id, name: z.string(), choices: choicesSchema, effort: z.enum(efforts) })
  ).returns<{ search: BestSearch; model: ModelSummary }, { search: BestSearch; model: ModelSummary | null }>()
}
