import { z } from 'zod'
import { fitSettingsSchema } from '#core/model/settings'
import type { Ranking } from '#core/select/relevance'
import { id, takes } from './endpoint'

export { describeSelection } from '#core/select/selection'

/** The settings that decide what the target is, and which rows are held out. */
export const rankingSettings = fitSettingsSchema.pick({
  target: true,
  task: true,
  holdout: true,
  seed: true,
  split: true
})

export const featuresContract = {
  /** Every column but the target, ranked on the training rows. */
  'features.relevance': takes(rankingSettings.extend({ versionId: id })).returns<Ranking>()
}
