// The one place where defaults are decided, for the window and for every command.
import { isTermKind } from '../features/terms'
import { replaceTransforms, makesCategory, type Transform, type TransformKind } from '../features/transform'
import { among, findNamed, without } from '../named'
import { sumOf } from '../numeric/statistics'
import { takenColumns } from '../settings/change'
import { aimsAtMean, goalOf } from '../settings/goal'
import { defaultsFor, type FitSettings, fitSettingsSchema, hasStakes } from '../settings/settings'
import { textFeatures, withWords } from '../settings/text-defaults'
import { type ColumnType, tiedTo } from '../table/table'
import { findsOutliers, hasClasses, isRegression } from '../tasks/by-task'
import { hasRareClass, LEAST_CLASS_ROWS, leastRowsOfClass } from '../tasks/target'
import { type ColumnProfile, splitFor, type TableProfile, type TargetProfile } from './profile'
import type { Preparation, Reason } from './reason'

/** The settings that the user gave. Each wins over its default. A task, positive class or goal of null is left open. */
export type Choices = Pick<FitSettings, 'target'> & Partial<FitSettings>

export const choicesSchema = fitSettingsSchema.partial().required({ target: true })

export interface DecidedSettings {
  settings: FitSettings
  /** One for each default that depends on the table, where that is not the plain and usual one. */
  reasons: Reason[]
}

/** The settings so far, and what they are decided from. Each step below may change `settings` and add to `reasons`. */
interface Deciding extends DecidedSettings {
  profile: TableProfile
  choices: Choices
}

/** A class with less than this share of an even class's rows makes the classes uneven. */
const UNEVEN_SHARE = 0.86

export function decideSettings(profile: TableProfile, choices: Choices): DecidedSettings {
  const settings = { ...defaultsFor(choices.task), ...choices }
  const deciding: Deciding = { profile, choices, settings, reasons: [] }
  const target = findsOutliers(settings) ? null : profile.target
  if (target) {
    decideTask(deciding, target)
    decideSplit(deciding)
  }
  decideFeatures(deciding)
  decideTransforms(deciding)
  if (!findsOutliers(settings)) decideKernel(deciding)
  if (target) {
    decideGoalAndWeights(deciding, target)
    decideLoss(deciding, target)
    if (isRegression(target)) decideForNumbers(deciding, target)
    // A fit on a sample was asked for to save time, which a refit on all rows would undo.
    settings.refit = choices.refit ?? (settings.holdout > 0 && settings.sampleRows === null)
  }
  return { settings, reasons: deciding.reasons }
}

function decideTask({ choices, settings, reasons }: Deciding, target: TargetProfile): void {
  settings.task = target.task
  if (!choices.task && target.isRating) reasons.push({ code: 'rating' })
  if (target.classes.length === 2 && settings.positive === null) {
    const [negative, positive] = target.classes
    settings.positive = positive.name
    const share = positive.rows / (positive.rows + negative.rows)
    reasons.push({ code: 'positive', positive: positive.name, negative: negative.name, share })
  }
}

function decideSplit({ profile: { dependency }, choices, settings, reasons }: Deciding): void {
  if (choices.split || !dependency) return
  settings.split = splitFor(dependency)
  reasons.push({ code: 'split', dependency })
}

function decideFeatures({ profile, choices, settings, reasons }: Deciding): void {
  if (choices.features) return
  const { split } = settings
  // The times that order the rows may be a feature as well, unlike a column that names their groups.
  const foundAxis = profile.dependency?.by === 'time' ? profile.dependency.column : null
  const isTimeAxis = ({ name, type }: ColumnProfile): boolean =>
    (type === 'date' || name === foundAxis) && split.by === 'time' && split.column === name
  const taken = new Set(takenColumns(settings))
  const free = profile.columns.filter((column) => !taken.has(column.name) || isTimeAxis(column))
  const tied = among(free, tiedTo(profile.columns, settings.target))
  // To give a column a transform is to ask for it.
  const asked = new Set(choices.transforms?.map(({ column }) => column))
  const isUsed = ({ name, exclusion }: ColumnProfile): boolean =>
    exclusion === null || asked.has(name) || (exclusion === 'constant' && findsOutliers(settings))
  settings.features = without(free, tied)
    .filter(isUsed)
    .map(({ name }) => name)

  const leftOut = without(free, [...settings.features, ...tied]).filter((column) => !taken.has(column.name))
  for (const [why, columns] of Map.groupBy(leftOut, ({ exclusion }) => exclusion)) {
    const names = columns.map(({ name }) => name)
    if (why === 'leak')
      reasons.push({ code: 'leak', leaks: profile.leaks.filter(({ column }) => names.includes(column)) })
    else if (why) reasons.push({ code: 'left-out', why, columns: names })
  }
  if (tied.length > 0) reasons.push({ code: 'left-out', why: 'tied', columns: tied.map(({ name }) => name) })
}

/** The transforms that these columns get unless the user gives them others. */
export function defaultTransforms(columns: ColumnProfile[]): Transform[] {
  const found = columns.flatMap(({ name, transforms }) =>
    transforms.map((kind) => ({ column: name, kind }) as Transform)
  )
  const texts = columns.filter(({ exclusion }) => exclusion === 'text')
  return withWords(
    found,
    texts.map(({ name }) => name)
  )
}

function decideTransforms({ profile, choices, settings, reasons }: Deciding): void {
  const given = choices.transforms ?? []
  const open = without(
    among(profile.columns, settings.features),
    given.map(({ column }) => column)
  )
  // Whoever lists both the features and the transforms has said it all, but free text is of no use except as words.
  const isComplete = !!choices.features && !!choices.transforms
  const wanted = isTextbook(choices) ? open.filter((column) => !isReshaped(column)) : open
  const added = defaultTransforms(wanted).filter(({ kind }) => !isComplete || isTermKind(kind))
  if (added.length > 0) settings.transforms = replaceTransforms(given, added)

  const explained = added.flatMap(({ column, kind }) => {
    const as = preparationFor(kind, findNamed(profile.columns, column)?.type)
    return as ? [{ as, column }] : []
  })
  for (const [as, own] of Map.groupBy(explained, ({ as }) => as))
    reasons.push({ code: 'prepared', as, columns: [...new Set(own.map(({ column }) => column))] })
}

/** Whoever asks for the hinge loss or for ν gets the textbook SVM, with nothing added. */
function isTextbook({ loss, nu }: Choices): boolean {
  return loss === 'hinge' || (nu ?? null) !== null
}

/** True for a number that stays a number, and is clipped, logged or marked where it is missing. */
function isReshaped({ type, transforms }: ColumnProfile): boolean {
  return type === 'number' && transforms.some((kind) => !makesCategory(kind))
}

/** What the user is told of a default transform. Null where there is nothing to tell. */
function preparationFor(kind: TransformKind, type: ColumnType | undefined): Preparation | null {
  if (type === 'date') return 'dates'
  if (type === 'number' && makesCategory(kind)) return 'codes'
  if (isTermKind(kind)) return 'words'
  return kind === 'means' || kind === 'clip' || kind === 'log' || kind === 'gaps' ? kind : null
}

function decideKernel({ profile: { dependency }, choices, settings, reasons }: Deciding): void {
  if (choices.kernel) return
  if (textFeatures(settings).length > 0) {
    settings.kernel = 'linear'
    return
  }
  // Past the last time that it has seen, a radial kernel falls back to the mean.
  const followsTrend =
    dependency?.by === 'time' && dependency.hasSteadyTrend && settings.features.includes(dependency.column)
  if (followsTrend && settings.split.by === 'time' && settings.gamma === null && !isTextbook(choices)) {
    settings.kernel = 'linear'
    reasons.push({ code: 'trend' })
  }
}

function decideGoalAndWeights({ choices, settings, reasons }: Deciding, target: TargetProfile): void {
  const counts = target.classes.map(({ rows }) => rows)
  const isRare = hasRareClass(counts)
  if (!choices.goal && counts.length === 2 && hasStakes(settings)) {
    settings.goal = 'rocAuc'
    reasons.push({ code: 'stakes' })
  }
  settings.goal ??= goalOf(settings, { task: target.task, counts })
  if (choices.classWeights || !hasClasses(target)) return
  if (settings.goal === 'balancedAccuracy' || (isRare && settings.goal !== 'accuracy')) {
    settings.classWeights = 'balanced'
    const [rarest] = target.classes
      .filter(({ rows }) => rows >= leastRowsOfClass(counts.length))
      .sort((a, b) => a.rows - b.rows)
    if (isRare) reasons.push({ code: 'rare-class', ...rarest, allRows: sumOf(counts) })
  }
}

/** True if some class is smaller than an even share, by more than chance would make it. */
function areUneven(counts: number[]): boolean {
  const even = sumOf(counts) / counts.length
  const limit = Math.min(UNEVEN_SHARE * even, even - 3 * Math.sqrt(even * (1 - 1 / counts.length)))
  return counts.some((count) => count >= LEAST_CLASS_ROWS && count < limit)
}

function decideLoss({ choices, settings, reasons }: Deciding, target: TargetProfile): void {
  // ν and a hard margin are statements about the hinge loss.
  if (choices.loss || settings.nu !== null || settings.cost === 'hard') return
  if (settings.basis !== null && settings.kernel !== 'linear') {
    settings.loss = 'squared'
  } else if (isRegression(target) && aimsAtMean(settings)) {
    settings.loss = 'squared'
    reasons.push({ code: 'squared-loss', why: 'mean' })
  } else if (
    settings.classWeights !== 'balanced' &&
    target.classesOverlap &&
    areUneven(target.classes.map(({ rows }) => rows))
  ) {
    settings.loss = 'squared'
    reasons.push({ code: 'squared-loss', why: 'uneven' })
  }
}

function decideForNumbers({ choices, settings, reasons }: Deciding, target: TargetProfile): void {
  const addsNothing = isTextbook(choices)
  const isLogged = settings.transforms.some(({ column }) => column === settings.target)
  if (!choices.extremes && !addsNothing && target.extremes.length > 0) {
    settings.extremes = 'omit'
    reasons.push({ code: 'extremes', extremes: target.extremes })
  }
  if (!choices.floor && !addsNothing && target.neverNegative) {
    settings.floor = 'zero'
    if (target.isLopsided) reasons.push({ code: 'floor' })
  }
  if (!choices.total && aimsAtMean(settings) && (isLogged || (target.isLopsided && !addsNothing))) {
    settings.total = 'match'
    reasons.push({ code: 'total' })
  }
}
