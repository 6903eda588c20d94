// Assesses a fitted model. The command's text and JSON, an exported model file and the report all render the result.
// The window's panels ask for one part at a time, from the functions that `assessModel` calls.
import type { Warning } from '#core/errors'
import type { Evaluations } from '#core/evaluate/evaluation'
import type { Worth } from '#core/evaluate/worth'
import type { Model } from '#core/pipeline/model'
import { rankingGoal } from '#core/settings/goal'
import { columnNamed } from '#core/table/table'
import type { Work } from '#core/work'
import type { Segments } from '#core/yardsticks/by-segment'
import type { Yardsticks } from '#core/yardsticks/yardsticks'
import { decisionWarnings, worthThresholdWarnings } from '#presentation/decision-warnings'
import { scoreWarnings } from '#presentation/evaluation'
import { segmentWarnings } from '#presentation/segments'
import type { Evaluator } from './evaluate'
import { measureSegments } from './segments'
import { withDecision } from './train'
import { measureWorth } from './worth'
import { measureYardsticks, yardstickTestSet } from './yardsticks'

/** The parts of an assessment that are saved in a model file. A part is absent if not requested or not measurable. */
export interface SavedAssessment {
  scores: Evaluations
  /** The results of other learners (boosted trees and a linear model) on the same test rows. */
  yardsticks?: Yardsticks
  /** The expected gain from acting on the top-ranked rows. */
  worth?: Worth
}

export interface Assessment extends SavedAssessment {
  /** The assessed model. With `worthThreshold`, it has the new threshold. */
  model: Model
  segments?: Segments
  /** The warnings about the assessment. Warnings about the fit are in `model.warnings`. */
  warnings: Warning[]
}

/** The evaluations are always computed. Every other part can take minutes, and is computed only on request. */
export interface AssessmentRequest {
  yardsticks?: boolean
  worth?: boolean
  /** The name of a column. The model is also measured within each of its segments. */
  segmentBy?: string
  /**
   * Moves the threshold to maximise the expected gain, before anything else is measured. Unless `keepGoal` is set, the
   * goal becomes a ranking metric. Requires `worth`, and cannot be combined with `known`.
   */
  worthThreshold?: { keepGoal: boolean }
  /** Parts that were stored earlier, and are not measured again. */
  known?: Partial<SavedAssessment>
}

export async function assessModel(
  fitted: Evaluator,
  request: AssessmentRequest,
  work: Work
): Promise<Assessment> {
  const { known = {}, worthThreshold, segmentBy } = request

  let worth = known.worth
  if (!worth && request.worth) worth = (await measureWorth(fitted, work)) ?? undefined

  let evaluator = fitted
  const threshold = worth?.plan?.threshold ?? null
  if (worthThreshold && threshold !== null) {
    const { goal } = fitted.model.settings
    const decision = { threshold, goal: worthThreshold.keepGoal ? goal : rankingGoal(goal) }
    evaluator = fitted.forDecision(await withDecision(fitted.table, fitted.model, decision, work))
  }

  const warnings: Warning[] = []
  const scores = known.scores ?? (await evaluator.evaluations((warning) => warnings.push(warning)))

  // The yardsticks cannot be stopped early, so they are skipped if the user has already asked to stop.
  const withYardsticks = request.yardsticks === true && !work.stopping
  let yardsticks = known.yardsticks
  if (!yardsticks && withYardsticks) yardsticks = (await measureYardsticks(evaluator, work)) ?? undefined

  let segments: Segments | undefined
  if (segmentBy !== undefined) {
    const column = columnNamed(evaluator.table, segmentBy)
    const testSet = await yardstickTestSet(evaluator)
    segments = (await measureSegments(evaluator, { column, testSet, withYardsticks }, work)) ?? undefined
  }

  warnings.push(...scoreWarnings(scores), ...decisionWarnings(worth, fitted.model.settings))
  if (worthThreshold && worth) warnings.push(...worthThresholdWarnings(worth))
  if (segments)
    for (const message of segmentWarnings(segments)) warnings.push({ code: 'weak-segment', message })
  return { model: evaluator.model, scores, yardsticks, worth, segments, warnings }
}

/** Picks the parts that go into a model's document. */
export function savedParts({ scores, yardsticks, worth }: SavedAssessment): SavedAssessment {
  const parts: SavedAssessment = { scores }
  if (yardsticks) parts.yardsticks = yardsticks
  if (worth) parts.worth = worth
  return parts
}
