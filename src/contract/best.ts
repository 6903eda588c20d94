import { z } from 'zod'
import { choicesSchema } from '#core/defaults/decide'
import { efforts } from '#core/search/best/effort'
import type { BestSearch } from '#core/search/best/find-best'
import { id, takes } from './endpoint'
import type { ModelSummary } from './models'

export const bestContract = {
  /**
   * Searches for the best model, and stores the winner as a draft. Updates periodically include a draft of the best
   * model so far. If the search is stopped, the best model so far is the winner.
   */
  'best.search': takes(
    z.object({ versionId: id, name: z.string(), choices: choicesSchema, effort: z.enum(efforts) })
  ).returns<{ search: BestSearch; model: ModelSummary }, { search: BestSearch; model: ModelSummary | null }>()
}
