// Decides the default settings from a table's profile. The window and all commands get their defaults from here.
import { isTermKind } from '../features/terms'
import { replaceTransforms, makesCategory, type Transform, type TransformKind } from '../features/transform'
import { among, findNamed, without } from '../named'
import { sumOf } from '../numeric/statistics'
import { takenColumns } from '../settings/change'
import { aimsAtMean, goalOf } from '../settings/goal'
import {
  defaultsFor,
  type FitSettings,
  fitSettingsSchema,
  hasStakes,
  hasIndefiniteKernel
} from '../settings/settings'
import { stakeColumns } from '../settings/stakes'
import { textFeatures, withWords } from '../settings/text-defaults'
import { columnsTiedToTarget } from '../table/lineage'
import type { ColumnType } from '../table/table'
import { findsOutliers, hasClasses, isRegression, needsTarget } from '../tasks/by-task'
import { hasRareClass, minRowsOfClass } from '../tasks/target'
import { splitFor } from './dependency'
import { LEARNT_EPSILON, transformsForLearntKernel } from './learnt-kernel'
import type { ColumnProfile, TableProfile, TargetProfile } from './profile'
import type { Reason, SpecialReading } from './reason'

/**
 * The settings that the user specified, which override the defaults. A null task, positive class or goal counts as
 * unspecified.
 */
export type Choices = Pick<FitSettings, 'target'> & Partial<FitSettings>

export const choicesSchema = fitSettingsSchema.partial().required({ target: true })

export interface DecidedSettings {
  settings: FitSettings
  /** One reason for each default that was changed to suit the table. */
  reasons: Reason[]
}

/**
 * The settings decided so far, and the inputs to the decision. Each `decide…` function may change `settings` and add
 * to `reasons`.
 */
interface DecisionState extends DecidedSettings {
  profile: TableProfile
  choices: Choices
}

/**
 * Fills in every setting that the user did not specify. The order of the steps matters, since each may read earlier
 * results.
 */
export function decideSettings(profile: TableProfile, choices: Choices): DecidedSettings {
  const settings = { ...defaultsFor(choices.task), ...choices }
  const state: DecisionState = { profile, choices, settings, reasons: [] }
  const target = needsTarget(settings) ? profile.target : null
  if (target) {
    decideTask(state, target)
    decideSplit(state)
  }
  decideFeatures(state)
  decideTransforms(state)
  if (needsTarget(settings)) decideKernel(state)
  if (target) {
    decideGoalAndWeights(state, target)
    decideLoss(state, target)
    if (isRegression(target)) decideRegression(state, target)
    // The user fits on a sample to save time, so do not refit on all rows in that case.
    settings.refit = choices.refit ?? (settings.holdout > 0 && settings.sampleRows === null)
  }
  return { settings, reasons: state.reasons }
}

function decideTask({ choices, settings, reasons }: DecisionState, target: TargetProfile): void {
  settings.task = target.task
  if (!choices.task && target.isRating) reasons.push({ code: 'rating' })
  if (target.classes.length === 2 && settings.positive === null) {
    const [negative, positive] = target.classes
    settings.positive = positive.name
    const share = positive.rows / (positive.rows + negative.rows)
    reasons.push({ code: 'positive', positive: positive.name, negative: negative.name, share })
  }
}

function decideSplit({ profile: { dependency }, choices, settings, reasons }: DecisionState): void {
  if (choices.split || !dependency) return
  settings.split = splitFor(dependency)
  reasons.push({ code: 'split', dependency })
}

/** True for the column that orders the rows in a split by time. Unlike a group column, it may also be a feature. */
function isTimeAxis({ name, type }: ColumnProfile, { profile, settings }: DecisionState): boolean {
  const { dependency } = profile
  const { split } = settings
  if (split.by !== 'time' || split.column !== name) return false
  return type === 'date' || (dependency?.by === 'time' && dependency.column === name)
}

function decideFeatures(state: DecisionState): void {
  const { profile, choices, settings, reasons } = state
  if (choices.features) return
  const taken = new Set(takenColumns(settings))
  const available = profile.columns.filter((column) => !taken.has(column.name) || isTimeAxis(column, state))
  const tied = among(available, columnsTiedToTarget(profile.columns, settings.target))
  // A column for which the user specified a transform is used, even if it would normally be excluded.
  const requested = new Set(choices.transforms?.map(({ column }) => column))
  function isUsed({ name, exclusion }: ColumnProfile): boolean {
    // Outlier detection keeps constant columns, because a new row with a different value is unusual.
    if (exclusion === 'constant' && findsOutliers(settings)) return true
    return exclusion === null || requested.has(name)
  }
  settings.features = without(available, tied)
    .filter(isUsed)
    .map(({ name }) => name)

  const leftOut = without(available, [...settings.features, ...tied]).filter(({ name }) => !taken.has(name))
  for (const [why, columns] of Map.groupBy(leftOut, ({ exclusion }) => exclusion)) {
    const names = columns.map(({ name }) => name)
    if (why === 'leak') {
      reasons.push({ code: 'leak', leaks: profile.leaks.filter(({ column }) => names.includes(column)) })
    } else if (why) {
      reasons.push({ code: 'left-out', why, columns: names })
    }
  }
  if (tied.length > 0) reasons.push({ code: 'left-out', why: 'tied', columns: tied.map(({ name }) => name) })
}

/** Returns the transforms that the columns get unless the user specifies others. */
export function defaultTransforms(columns: ColumnProfile[]): Transform[] {
  const fromProfiles = columns.flatMap(({ name, transforms }) =>
    transforms.map((kind) => ({ column: name, kind }) as Transform)
  )
  const texts = columns.filter(({ exclusion }) => exclusion === 'text').map(({ name }) => name)
  return withWords(fromProfiles, texts)
}

function decideTransforms({ profile, choices, settings, reasons }: DecisionState): void {
  const chosen = choices.transforms ?? []
  const transformed = chosen.map(({ column }) => column)
  let openColumns = without(among(profile.columns, settings.features), transformed)
  if (wantsTextbookSvm(choices)) openColumns = openColumns.filter((column) => !isReshaped(column))
  let added = defaultTransforms(openColumns)
  let forKernel = choices.kernel === 'learnt' ? transformsForLearntKernel(openColumns) : []
  // If the user listed both features and transforms, add only the text transforms, without which free text is unusable.
  if (choices.features && choices.transforms) {
    added = added.filter(({ kind }) => isTermKind(kind))
    forKernel = []
  }
  const allAdded = replaceTransforms(added, forKernel)
  if (allAdded.length > 0) settings.transforms = replaceTransforms(chosen, allAdded)
  if (forKernel.length > 0) reasons.push({ code: 'ranks' })

  const byReading = Map.groupBy(added, ({ column, kind }) =>
    readingFor(kind, findNamed(profile.columns, column)?.type)
  )
  for (const [reading, transforms] of byReading) {
    const columns = [...new Set(transforms.map(({ column }) => column))]
    if (reading) reasons.push({ code: 'prepared', reading, columns })
  }
}

/**
 * True if the user asked for the hinge loss or for ν. Such a user gets a standard SVM, without clipping or other
 * extras.
 */
function wantsTextbookSvm({ loss, nu }: Choices): boolean {
  return loss === 'hinge' || (nu ?? null) !== null
}

/** True for a numeric column that stays numeric but is clipped, logged or given a missing-value indicator. */
function isReshaped({ type, transforms }: ColumnProfile): boolean {
  return type === 'number' && transforms.some((kind) => !makesCategory(kind))
}

/** Returns how a default transform is described to the user, or null if it needs no mention. */
function readingFor(kind: TransformKind, type: ColumnType | undefined): SpecialReading | null {
  if (type === 'date') return 'dates'
  if (type === 'number' && makesCategory(kind)) return 'codes'
  if (isTermKind(kind)) return 'words'
  return kind === 'means' || kind === 'clip' || kind === 'log' || kind === 'gaps' ? kind : null
}

function decideKernel({ profile: { dependency }, choices, settings, reasons }: DecisionState): void {
  if (choices.kernel) return
  if (textFeatures(settings).length > 0) {
    settings.kernel = 'linear'
    return
  }
  // A radial kernel cannot extrapolate a trend: beyond the last training time, its predictions return to the mean.
  const followsTrend =
    dependency?.by === 'time' && dependency.hasSteadyTrend && settings.features.includes(dependency.column)
  if (followsTrend && settings.split.by === 'time' && settings.gamma === null && !wantsTextbookSvm(choices)) {
    settings.kernel = 'linear'
    reasons.push({ code: 'trend' })
  }
}

function decideGoalAndWeights({ choices, settings, reasons }: DecisionState, target: TargetProfile): void {
  const counts = target.classes.map(({ rows }) => rows)
  const isImbalanced = hasRareClass(counts)
  if (stakeColumns(settings).length > 0) settings.probability = true
  if (!choices.goal && counts.length === 2 && hasStakes(settings)) {
    settings.goal = 'rocAuc'
    reasons.push({ code: 'stakes' })
  }
  settings.goal ??= goalOf(settings, { task: target.task, counts })
  if (choices.classWeights || !hasClasses(target)) return
  if (settings.goal === 'balancedAccuracy' || (isImbalanced && settings.goal !== 'accuracy')) {
    settings.classWeights = 'balanced'
    const [rarest] = target.classes
      .filter(({ rows }) => rows >= minRowsOfClass(counts.length))
      .sort((a, b) => a.rows - b.rows)
    if (isImbalanced) reasons.push({ code: 'rare-class', ...rarest, allRows: sumOf(counts) })
  }
}

function decideLoss({ choices, settings, reasons }: DecisionState, target: TargetProfile): void {
  // ν, a hard margin and an indefinite kernel all require the hinge loss, which is already the default.
  const needsHinge = settings.nu !== null || settings.cost === 'hard' || hasIndefiniteKernel(settings)
  if (choices.loss || needsHinge) return
  if (settings.basis !== null && settings.kernel !== 'linear') {
    // A fit on a basis requires the squared loss. No reason is recorded, because the user has no alternative.
    settings.loss = 'squared'
  } else if (isRegression(target) && aimsAtMean(settings)) {
    settings.loss = 'squared'
    reasons.push({ code: 'squared-loss', why: 'mean' })
  } else if (settings.kernel === 'learnt') {
    settings.loss = 'squared'
    reasons.push({ code: 'squared-loss', why: 'learnt' })
  } else if (settings.classWeights !== 'balanced' && target.isUnevenAndOverlapping) {
    settings.loss = 'squared'
    reasons.push({ code: 'squared-loss', why: 'uneven' })
  }
}

function decideRegression({ choices, settings, reasons }: DecisionState, target: TargetProfile): void {
  const isTextbook = wantsTextbookSvm(choices)
  const isTargetTransformed = settings.transforms.some(({ column }) => column === settings.target)
  if (settings.kernel === 'learnt') settings.epsilon = choices.epsilon ?? LEARNT_EPSILON
  if (!choices.extremes && !isTextbook && target.extremes.length > 0) {
    settings.extremes = 'omit'
    reasons.push({ code: 'extremes', extremes: target.extremes })
  }
  if (!choices.floor && !isTextbook && target.neverNegative) {
    settings.floor = 'zero'
    if (target.isLopsided) reasons.push({ code: 'floor' })
  }
  if (!choices.total && aimsAtMean(settings) && (isTargetTransformed || (target.isLopsided && !isTextbook))) {
    settings.total = 'match'
    reasons.push({ code: 'total' })
  }
}
