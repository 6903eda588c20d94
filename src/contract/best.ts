import { z } from 'zod'
import { choicesSchema } from '#core/defaults/decide'
import { efforts } from '#core/search/best/effort'
import type { BestSearch } from '#core/search/best/find-best'
import { id, takes } from './endpoint'
import type { ModelSummary } from './models'

export const bestContract = {
  /** The search stores its winner as a draft, and now and then the best so far. After a stop, the best so far wins. */
  'best.search': takes(
    z.object({ versionId: id, name: z.string(), choices: choicesSchema, effort: z.enum(efforts) })
  ).returns<{ search: BestSearch; model: ModelSummary }, { search: BestSearch; model: ModelSummary | null }>()
}
