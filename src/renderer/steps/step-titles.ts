// The texts of the steps' dialogs: their titles, which also label the Prepare menu, and the example formulas.
import type { DialogKind } from './new-step'

export const stepTitles: Record<DialogKind, string> = {
  join: 'Add columns from another table',
  summarise: 'One row per',
  earlier: 'Earlier values',
  formula: 'Add a computed column',
  where: 'Keep or leave out rows',
  distinct: 'Remove duplicates',
  rename: 'Rename a column',
  remove: 'Remove columns',
  correct: 'Corrected cells'
}

export const formulaExamples = [
  ['[debt] / [net income]', 'A ratio'],
  ['[closed] - [opened]', 'The days between two dates'],
  ['AND([age] >= 65, [plan] = "monthly")', '1 or 0'],
  ['IF([days late] > 30, "late", "on time")', 'A category, which can be the target'],
  ['IF(ISBLANK([bonus]), 0, [bonus])', '0 in place of a missing value'],
  ['TEXTAFTER([email], "@")', 'A part of a text']
]
