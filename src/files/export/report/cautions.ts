// Chooses what a manager must know before acting on a model. The report's appendix has all the warnings.
import type { Warning } from '#core/errors'
import { needsTarget } from '#core/tasks/by-task'
import { scoreWarningWords } from '#presentation/evaluation-notes'
import { fitWarningWords } from '#presentation/fit-notes'
import { summariseWeakSegment } from '#presentation/segments'
import { gravities, type Gravity } from '#presentation/warning-words'
import { worthWarnings } from '#presentation/worth'
import { losesToYardstick } from '#presentation/yardsticks'
import { leadingEvaluation, type ReportContent } from './content'
import { findDrivers } from './drivers'

const MAX_GRAVE_CAUTIONS = 2
const MAX_SPECIFIC_CAUTIONS = 3

export interface Cautions {
  /** Cautions that make all results on the page doubtful. They are shown above the results. */
  grave: string[]
  /** The other cautions about this model, the most severe first. */
  specific: string[]
  /** Cautions that apply to any model of this kind. */
  general: string[]
}

const wordsByCode = Object.entries({ ...fitWarningWords, ...scoreWarningWords })

/** Returns a sentence for each kind of warning with this severity. Warnings with obsolete codes are skipped. */
function cautionsWith(gravity: Gravity, warnings: Warning[]): string[] {
  const sentences: string[] = []
  for (const [code, { caution }] of wordsByCode) {
    if (caution?.gravity !== gravity) continue
    const warning = warnings.find((candidate) => candidate.code === code)
    if (warning) sentences.push(caution.summary ?? warning.message)
  }
  return sentences
}

function specificCautions(
  { model, worth, yardsticks, evidence }: ReportContent,
  warnings: Warning[]
): string[] {
  const lesserGravities = gravities.filter((gravity) => gravity !== 'misleading')
  const sentences = lesserGravities.flatMap((gravity) => cautionsWith(gravity, warnings))
  if (worth?.plan)
    sentences.push(...worthWarnings(worth.plan, worth, model.settings).map(({ message }) => message))
  if (yardsticks && losesToYardstick(yardsticks))
    sentences.push('Another method does clearly better on this data.')
  const weakSegment = evidence?.segments && summariseWeakSegment(evidence.segments)
  if (weakSegment) sentences.push(weakSegment)

  const distinct = [...new Set(sentences)]
  if (distinct.length <= MAX_SPECIFIC_CAUTIONS) return distinct
  return [...distinct.slice(0, MAX_SPECIFIC_CAUTIONS), 'The appendix has more.']
}

function generalCautions(content: ReportContent): string[] {
  const plan = content.worth?.plan
  const sentences: string[] = []
  if (plan?.gain && plan.rows > 0)
    sentences.push(
      'The cost, the worth and the success rate are assumptions. Only a trial can measure the success rate.'
    )
  if (findDrivers(content).length > 0)
    sentences.push('The drivers are patterns, not causes: changing one need not change the outcome.')
  if (needsTarget(content.model.fittedTarget))
    sentences.push(
      'All of this holds only while new rows resemble the old ones. Check it again on recent rows from time to time.'
    )
  return sentences
}

export function chooseCautions(content: ReportContent): Cautions {
  const scoreNotes = leadingEvaluation(content)?.scores.notes ?? []
  const warnings = [...content.model.warnings, ...scoreNotes]
  return {
    grave: cautionsWith('misleading', warnings).slice(0, MAX_GRAVE_CAUTIONS),
    specific: specificCautions(content, warnings),
    general: generalCautions(content)
  }
}
