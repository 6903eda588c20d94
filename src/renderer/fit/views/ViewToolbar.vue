<script setup lang="ts">
import { computed } from 'vue'
import type { ModelSummary } from '#contract/models'
import type { Choice } from '../../ui/choice'
import MenuButton from '../../ui/MenuButton.vue'
import SegmentedControl from '../../ui/SegmentedControl.vue'
import SelectBox from '../../ui/SelectBox.vue'
import PairPicker from '../../model-parts/PairPicker.vue'
import type { ModelView } from './use-model-view'
import { type Shown, shownLabels } from '../../model-state/shown'
import { useViewChoices } from '../../model-state/use-view-choices'
import { findsOutliers } from '#core/tasks/by-task'

const props = defineProps<{ view: ModelView; model: ModelSummary }>()
const choices = useViewChoices()

const named = (side: string): Choice<string>[] =>
  (props.view.opening?.features ?? []).map((name) => ({ value: name, label: `${side}: ${name}` }))
const across = computed(() => named('x'))
const up = computed((): Choice<string | null>[] => [
  ...named('y'),
  {
    value: null,
    label: findsOutliers(props.model.fittedTarget)
      ? 'y: flagged or not'
      : `y: ${props.model.fittedTarget.name} (target)`
  }
])

const sidePanel = computed(() => {
  const { settled, features } = props.view
  if (settled?.view === 'principal') return 'Loadings'
  return settled?.view === 'features' && features.length > (settled.y === null ? 1 : 2) ? 'Slice' : null
})

const switches = computed(() => {
  const { shown } = choices.chosen
  return (Object.keys(shownLabels) as (keyof Shown)[]).map((option) => ({
    label: shownLabels[option],
    checked: shown[option],
    disabled: option === 'heldOut' && props.model.settings.holdout === 0,
    run: () => choices.choose({ shown: { ...shown, [option]: !shown[option] } })
  }))
})

function toggle(panel: 'Slice' | 'Loadings'): void {
  const { beside } = choices.chosen
  choices.choose({ beside: { ...beside, [panel]: !beside[panel] } })
}

/** Choosing the other axis's feature swaps the two. */
function chooseAxis(side: 'x' | 'y', name: string | null): void {
  const { settled, features } = props.view
  if (!settled) return
  const { x, y } = settled
  const other = y ?? features.find((feature) => feature !== x)
  if (side === 'x' && name !== null)
    choices.choose({ view: 'features', axes: { x: name, y: name === y ? x : y } })
  else choices.choose({ view: 'features', axes: { x: name === x ? (other ?? x) : x, y: name } })
}
</script>

<template>
  <div class="row wrap toolbar">
    <template v-if="view.settled">
      <SegmentedControl
        :model-value="view.settled.view"
        label="View"
        :choices="view.views"
        @update:model-value="choices.choose({ view: $event })"
      />
      <div v-if="view.settled.view === 'features' && view.features.length > 1" class="row axes">
        <SelectBox
          :model-value="view.settled.x"
          label="Horizontal axis"
          :choices="across"
          @update:model-value="chooseAxis('x', $event)"
        />
        <SelectBox
          :model-value="view.settled.y"
          label="Vertical axis"
          :choices="up"
          @update:model-value="chooseAxis('y', $event)"
        />
      </div>
      <PairPicker
        v-if="view.classes.length > 2"
        :model-value="view.settled.pair"
        :classes="view.classes"
        @update:model-value="choices.choose({ pair: $event })"
      />
      <div class="row push">
        <button
          v-if="sidePanel"
          class="button"
          :aria-pressed="choices.chosen.beside[sidePanel]"
          @click="toggle(sidePanel)"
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
  flex: 1 1 300px;
  max-width: max-content;
}
.axes > * {
  flex: 0 1 auto;
  max-width: 210px;
  field-sizing: content;
}
</style>
