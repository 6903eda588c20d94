<script setup lang="ts">
// The controls above a model's picture: the view, its axes, the pair of classes and what is shown.
import { computed } from 'vue'
import type { ModelSummary } from '#contract/models'
import { byTask } from '#core/tasks/by-task'
import type { Choice } from '../../ui/choice'
import MenuButton from '../../ui/MenuButton.vue'
import SegmentedControl from '../../ui/SegmentedControl.vue'
import SelectBox from '../../ui/SelectBox.vue'
import PairPicker from '../../model-parts/PairPicker.vue'
import type { ModelView } from './use-model-view'
import { type PictureLayers, layerLabels } from '../../model-state/picture-layers'
import { useViewChoices } from '../../model-state/use-view-choices'

const props = defineProps<{ view: ModelView; model: ModelSummary }>()
const choices = useViewChoices()

function featureChoices(axis: 'x' | 'y'): Choice<string>[] {
  const features = props.view.opening?.features ?? []
  return features.map((name) => ({ value: name, label: `${axis}: ${name}` }))
}

const xChoices = computed(() => featureChoices('x'))
const yChoices = computed((): Choice<string | null>[] => {
  const targetLabel = byTask(props.model.fittedTarget, {
    classify: ({ name }) => `${name} (target)`,
    regress: ({ name }) => `${name} (target)`,
    outliers: () => 'flagged or not'
  })
  return [...featureChoices('y'), { value: null, label: `y: ${targetLabel}` }]
})

/** The panel that can open beside this view. A slice needs a feature that is not on an axis. */
const sidePanel = computed(() => {
  const { selected, features } = props.view
  if (selected?.view === 'principal') return 'Loadings'
  if (selected?.view !== 'features') return null
  const featuresOnAxes = selected.y === null ? 1 : 2
  return features.length > featuresOnAxes ? 'Slice' : null
})

const switches = computed(() => {
  const { shown } = choices.chosen
  return (Object.keys(layerLabels) as (keyof PictureLayers)[]).map((option) => ({
    label: layerLabels[option],
    checked: shown[option],
    disabled: option === 'heldOut' && props.model.settings.holdout === 0,
    run: () => choices.choose({ shown: { ...shown, [option]: !shown[option] } })
  }))
})

function togglePanel(panel: 'Slice' | 'Loadings'): void {
  const { beside } = choices.chosen
  choices.choose({ beside: { ...beside, [panel]: !beside[panel] } })
}

/** Sets the x axis. If the feature is already on the y axis, the two axes are swapped. */
function chooseX(name: string): void {
  if (!props.view.selected) return
  const { x, y } = props.view.selected
  choices.choose({ view: 'features', axes: { x: name, y: name === y ? x : y } })
}

/**
 * Sets the y axis. If the feature is already on the x axis, the two axes are swapped. The target cannot be on the x
 * axis, so another feature is used in that case.
 */
function chooseY(name: string | null): void {
  if (!props.view.selected) return
  const { x, y } = props.view.selected
  const replacement = y ?? props.view.features.find((feature) => feature !== x) ?? x
  choices.choose({ view: 'features', axes: { x: name === x ? replacement : x, y: name } })
}
</script>

<template>
  <div class="row wrap toolbar">
    <template v-if="view.selected">
      <SegmentedControl
        :model-value="view.selected.view"
        label="View"
        :choices="view.views"
        @update:model-value="choices.choose({ view: $event })"
      />
      <div v-if="view.selected.view === 'features' && view.features.length > 1" class="row axes">
        <SelectBox
          :model-value="view.selected.x"
          label="Horizontal axis"
          :choices="xChoices"
          @update:model-value="chooseX"
        />
        <SelectBox
          :model-value="view.selected.y"
          label="Vertical axis"
          :choices="yChoices"
          @update:model-value="chooseY"
        />
      </div>
      <PairPicker
        v-if="view.classes.length > 2"
        :model-value="view.selected.pair"
        :classes="view.classes"
        @update:model-value="choices.choose({ pair: $event })"
      />
      <div class="row push">
        <button
          v-if="sidePanel"
          class="button"
          :aria-pressed="choices.chosen.beside[sidePanel]"
          @click="togglePanel(sidePanel)"
        >
          {{ sidePanel }}
        </button>
        <MenuButton :items="switches">Show…</MenuButton>
      </div>
    </template>
  </div>
</template>

<style scoped>
.toolbar {
  min-height: var(--control);
}
.axes {
  flex: 1 1 200px;
  max-width: max-content;
}
.axes > * {
  flex: 0 1 auto;
  max-width: 210px;
  field-sizing: content;
}
</style>
