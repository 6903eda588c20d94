import { computed, watch } from 'vue'
import type { ModelSummary } from '#contract/models'
import type { Viewport } from '#core/numeric/axis'
import type { TaskName } from '#core/tasks/by-task'
import { mostPoints, type ViewKind } from '#core/view/picture'
import { useQuery } from '../../bridge/use-request'
import { useSelection } from '../../state/selection'
import type { Choice } from '../../ui/choice'
import { defineReactiveState } from '../../ui/reactive-state'
import { classNames } from '../../model-state/classes'
import { useStandIns } from '../../model-state/use-stand-ins'
import { pairAmong, useViewChoices } from '../../model-state/use-view-choices'
import { type PictureInput, usePicture } from '../../model-parts/use-picture'

const ZOOMS_KEPT = 12
/** Of a larger selection, only the rows that the sample has are drawn. */
const MOST_ADDED_ROWS = 500

const exactViews: Record<TaskName, Choice<ViewKind>[]> = {
  outliers: [{ value: 'margin', label: 'Scores' }],
  classify: [{ value: 'margin', label: 'Margin view' }],
  regress: [
    { value: 'predicted', label: 'Predicted vs actual' },
    { value: 'residuals', label: 'Residuals' }
  ]
}

function viewsOf({ fittedTarget, features }: ModelSummary): Choice<ViewKind>[] {
  const principal: Choice<ViewKind>[] =
    features.length > 1 || features[0].type === 'text'
      ? [{ value: 'principal', label: 'Principal plane' }]
      : []
  const own: Choice<ViewKind>[] = features.some(({ type }) => type !== 'text')
    ? [{ value: 'features', label: 'Features' }]
    : []
  return [...own, ...exactViews[fittedTarget.task], ...principal]
}

/** The picture of the Fit tab's model that the user's choices ask for. */
export const useModelView = defineReactiveState((model: () => ModelSummary) => {
  const choices = useViewChoices()
  const selection = useSelection()
  const features = computed(() =>
    model()
      .features.filter(({ type }) => type !== 'text')
      .map(({ name }) => name)
  )
  const classes = computed(() => classNames(model()))
  const subject = computed(() =>
    JSON.stringify([model().versionId, model().fittedTarget.name, classes.value.length, model().features])
  )
  const opening = computed(() =>
    choices.chosen.opening?.subject === subject.value ? choices.chosen.opening : null
  )
  const openingRequest = useQuery('view.opening', () =>
    choices.restored && !opening.value ? { modelId: model().id } : undefined
  )
  watch(
    () => openingRequest.value,
    (found) => found && choices.choose({ opening: { ...found, subject: subject.value } })
  )

  const views = computed(() => viewsOf(model()))
  /** The user's choices where they suit this model, else the opening's. */
  const settled = computed(() => {
    if (!opening.value) return null
    const { view, axes, slice, pair } = choices.chosen
    const { x, y } =
      axes && [axes.x, axes.y ?? axes.x].every((name) => features.value.includes(name)) ? axes : opening.value
    return {
      view: view && views.value.some(({ value }) => value === view) ? view : opening.value.view,
      x,
      y,
      slice: slice ?? { through: opening.value.through, moved: [] },
      pair: pairAmong(classes.value, pair)
    }
  })

  /** A zoom belongs to its axes, which for a principal plane depend on all the features. */
  function zoomKey({ view, x, y, pair }: Pick<PictureInput, 'view' | 'x' | 'y' | 'pair'>): string {
    const { fittedTarget, settings } = model()
    const axes =
      view === 'features'
        ? [x, y ?? fittedTarget.name]
        : view === 'principal'
          ? [subject.value, settings.scale]
          : [fittedTarget.name, pair]
    return JSON.stringify([view, ...axes])
  }
  const zoomOf = (key: string): Viewport | null =>
    choices.chosen.zooms.find(([axes]) => axes === key)?.[1] ?? null

  const picture = usePicture((): PictureInput | undefined => {
    if (!settled.value) return undefined
    const { trainingRows, holdoutRows, status, id: modelId } = model()
    const adds =
      trainingRows + holdoutRows > mostPoints(status.machines) && selection.rows.length <= MOST_ADDED_ROWS
    return {
      modelId,
      ...settled.value,
      viewport: zoomOf(zoomKey(settled.value)),
      alsoRows: adds ? [...selection.rows] : []
    }
  })

  const request = computed(() => (opening.value ? picture.request : openingRequest))
  const mayStandIn = useStandIns(model)
  /** The model's picture or, only while that is on its way, the previous fit's. */
  const drawn = computed(() => {
    const latest = picture.drawn.value
    if (!latest || latest.input.modelId === model().id) return latest
    const isLost = request.value.cancelled || request.value.failure !== null
    return !isLost && mayStandIn(latest.input.modelId) ? latest : null
  })

  /** Of the picture on show, which for a moment may not be the one that is chosen. */
  const viewport = computed({
    get: () => drawn.value && zoomOf(zoomKey(drawn.value.input)),
    set(zoom) {
      if (!drawn.value) return
      const key = zoomKey(drawn.value.input)
      const others = choices.chosen.zooms.filter(([axes]) => axes !== key).slice(1 - ZOOMS_KEPT)
      choices.choose({ zooms: zoom ? [...others, [key, zoom]] : others })
    }
  })

  return {
    features,
    classes,
    views,
    opening,
    settled,
    drawn,
    viewport,
    request
  }
})

export type ModelView = ReturnType<typeof useModelView>
