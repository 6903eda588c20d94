import { computed, watch } from 'vue'
import type { ModelSummary } from '#contract/models'
import type { Viewport } from '#core/numeric/axis'
import type { TaskName } from '#core/tasks/by-task'
import { maxPoints, timeColumnOf, type ViewKind } from '#core/view/picture'
import { useQuery } from '../../bridge/use-request'
import { useSelection } from '../../state/selection'
import type { Choice } from '../../ui/choice'
import { defineReactiveState } from '../../ui/reactive-state'
import { classNames } from '../../model-state/classes'
import { useStandIns } from '../../model-state/use-stand-ins'
import { pairAmong, useViewChoices } from '../../model-state/use-view-choices'
import { type PictureInput, usePicture } from '../../model-parts/use-picture'

const MAX_REMEMBERED_ZOOMS = 12
/** If more rows than this are selected, they are not added to the picture's sample. */
const MAX_ADDED_ROWS = 500

/** These views show each row's exact score or prediction, however many features the model has. */
const exactViews: Record<TaskName, Choice<ViewKind>[]> = {
  outliers: [{ value: 'margin', label: 'Scores' }],
  classify: [{ value: 'margin', label: 'Margin view' }],
  regress: [
    { value: 'predicted', label: 'Predicted vs actual' },
    { value: 'residuals', label: 'Residuals' }
  ]
}

function availableViews(model: ModelSummary): Choice<ViewKind>[] {
  const { fittedTarget, features } = model
  const views: Choice<ViewKind>[] = []
  if (timeColumnOf(model) !== null) views.push({ value: 'time', label: 'Over time' })
  if (features.some(({ type }) => type !== 'text')) views.push({ value: 'features', label: 'Features' })
  views.push(...exactViews[fittedTarget.task])
  if (features.length > 1 || features[0].type === 'text')
    views.push({ value: 'principal', label: 'Principal plane' })
  return views
}

/** Requests the Fit tab's picture of the model, according to the user's choices. */
export const useModelView = defineReactiveState((model: () => ModelSummary) => {
  const choices = useViewChoices()
  const selection = useSelection()
  /** The names of the features that can be an axis. */
  const features = computed(() =>
    model()
      .features.filter(({ type }) => type !== 'text')
      .map(({ name }) => name)
  )
  const classes = computed(() => classNames(model()))

  // Models with the same data, target and features share their initial view, so that a refit does not change the axes.
  const subject = computed(() =>
    JSON.stringify([
      model().versionId,
      model().fittedTarget.name,
      classes.value.length,
      model().features,
      timeColumnOf(model())
    ])
  )
  const opening = computed(() =>
    choices.chosen.opening?.subject === subject.value ? choices.chosen.opening : null
  )
  const openingRequest = useQuery('view.opening', () =>
    choices.restored && !opening.value ? { modelId: model().id } : undefined
  )
  watch(
    () => openingRequest.value,
    (result) => {
      if (result) choices.choose({ opening: { ...result, subject: subject.value } })
    }
  )

  const views = computed(() => availableViews(model()))
  const hasView = (view: ViewKind): boolean => views.value.some(({ value }) => value === view)
  const hasAxes = ({ x, y }: { x: string; y: string | null }): boolean =>
    features.value.includes(x) && (y === null || features.value.includes(y))

  /**
   * The view in effect. Uses the user's choices where they are valid for this model, and otherwise the initial view.
   */
  const selected = computed(() => {
    if (!opening.value) return null
    const { view, axes, slice, pair } = choices.chosen
    const { x, y } = axes && hasAxes(axes) ? axes : opening.value
    return {
      view: view && hasView(view) ? view : opening.value.view,
      x,
      y,
      slice: slice ?? { through: opening.value.through, moved: [] },
      pair: pairAmong(classes.value, pair)
    }
  })

  /**
   * Returns the key under which a zoom is remembered. It identifies the axes, which for a principal plane depend on
   * all the features.
   */
  function zoomKey({ view, x, y, pair }: Pick<PictureInput, 'view' | 'x' | 'y' | 'pair'>): string {
    const { fittedTarget, settings } = model()
    if (view === 'features') return JSON.stringify([view, x, y ?? fittedTarget.name])
    if (view === 'principal') return JSON.stringify([view, subject.value, settings.scale])
    if (view === 'time') return JSON.stringify([view, fittedTarget.name, timeColumnOf(model())])
    return JSON.stringify([view, fittedTarget.name, pair])
  }
  function rememberedZoom(key: string): Viewport | null {
    return new Map(choices.chosen.zooms).get(key) ?? null
  }

  const picture = usePicture((): PictureInput | undefined => {
    if (!selected.value) return undefined
    const { trainingRows, holdoutRows, status, id: modelId } = model()
    const isSampled = trainingRows + holdoutRows > maxPoints(status.machines)
    const addsSelection = isSampled && selection.rows.length <= MAX_ADDED_ROWS
    return {
      modelId,
      ...selected.value,
      viewport: rememberedZoom(zoomKey(selected.value)),
      alsoRows: addsSelection ? [...selection.rows] : []
    }
  })

  const request = computed(() => (opening.value ? picture.request : openingRequest))
  const mayStandIn = useStandIns(model)
  /** The model's picture. While it is being computed, the previous fit's picture may be used. */
  const drawn = computed(() => {
    const latest = picture.drawn.value
    if (!latest || latest.input.modelId === model().id) return latest
    const willNotArrive = request.value.cancelled || request.value.failure !== null
    return !willNotArrive && mayStandIn(latest.input.modelId) ? latest : null
  })

  /** The zoom of the displayed picture, which can briefly differ from the picture that the user has chosen. */
  const viewport = computed({
    get: () => drawn.value && rememberedZoom(zoomKey(drawn.value.input)),
    set(zoom) {
      if (!drawn.value) return
      const key = zoomKey(drawn.value.input)
      const others = choices.chosen.zooms.filter(([axes]) => axes !== key).slice(1 - MAX_REMEMBERED_ZOOMS)
      choices.choose({ zooms: zoom ? [...others, [key, zoom]] : others })
    }
  })

  return {
    features,
    classes,
    views,
    opening,
    selected,
    drawn,
    viewport,
    request
  }
})

export type ModelView = ReturnType<typeof useModelView>
