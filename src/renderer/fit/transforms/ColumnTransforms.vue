<script setup lang="ts">
// One column's transforms. A feature can have several side by side; the target has its value or its logarithm.
import { computed } from 'vue'
import type { FitColumn } from '#contract/fit'
import { isTermKind } from '#core/features/terms'
import {
  DEFAULT_KNOTS,
  MOST_KNOTS,
  suits,
  type Transform,
  type TransformKind,
  transformKinds,
  usualTransforms
} from '#core/features/transform'
import { transformChoices } from '#presentation/transforms'
import NumberBox from '../../ui/NumberBox.vue'
import LevelMerger from './LevelMerger.vue'
import LevelOrder from './LevelOrder.vue'

const props = defineProps<{ column: FitColumn; isTarget: boolean; transforms: Transform[] }>()
const emit = defineEmits<{ change: [transforms: Transform[]] }>()

const TARGET_HINT =
  'For a long tail, or a value that cannot be negative. Errors count in proportion, and predictions come back in its own units.'

const offered = computed(() =>
  transformKinds
    .filter((kind) =>
      props.isTarget ? kind === 'value' || kind === 'log' : suits({ kind }, props.column.type)
    )
    .map((kind) => ({
      kind,
      ...transformChoices[kind],
      ...(props.isTarget && kind === 'log' && { hint: TARGET_HINT }),
      own: props.transforms.find((transform) => transform.kind === kind)
    }))
)
/** The one that cannot be unticked, since the model would be left with nothing of the column. */
const last = computed(() => {
  const telling = props.transforms.filter(({ kind }) => kind !== 'gaps')
  return !props.isTarget && telling.length === 1 && telling[0].kind === usualTransforms[props.column.type]
    ? telling[0]
    : null
})

function fresh(kind: TransformKind): Transform {
  const column = props.column.name
  if (kind === 'ramps') return { column, kind, knots: DEFAULT_KNOTS }
  if (kind === 'merge') return { column, kind, groups: [] }
  return kind === 'order' ? { column, kind, levels: [] } : { column, kind }
}

const without = (kind: TransformKind): Transform[] =>
  props.transforms.filter((transform) => transform.kind !== kind)
const replace = (transform: Transform): void => emit('change', [...without(transform.kind), transform])

function toggle(kind: TransformKind, on: boolean): void {
  if (!on) return emit('change', without(kind))
  // The first choice takes the place of the plain value or levels, which can be ticked again. A date's parts join its trend.
  const replaces = kind !== 'gaps' && props.column.type !== 'date' && last.value
  const kept = props.isTarget ? [] : replaces ? without(replaces.kind) : props.transforms
  // A column is read in one way: as free text, as levels or as a value.
  const readsAlike = (other: Transform): boolean =>
    isTermKind(other.kind) === isTermKind(kind) && suits(other, 'category') === suits({ kind }, 'category')
  emit('change', [...kept.filter(readsAlike), fresh(kind)])
}

const checkKnots = (knots: number): string | null =>
  Number.isInteger(knots) && knots >= 2 && knots <= MOST_KNOTS
    ? null
    : `Give a whole number from 2 to ${MOST_KNOTS}.`
</script>

<template>
  <div v-for="{ kind, label, hint, own } in offered" :key="kind" class="stack gap-4 flex-none">
    <label class="check choice">
      <input
        :type="isTarget ? 'radio' : 'checkbox'"
        name="transform"
        :checked="!!own"
        :disabled="!!own && own === last"
        :aria-label="label"
        :aria-description="hint"
        @change="toggle(kind, !own)"
      />
      <span class="stack gap-0"
        >{{ label }}<span class="small muted">{{ hint }}</span></span
      >
    </label>
    <label v-if="own?.kind === 'ramps'" class="row small more">
      <NumberBox
        label="Knots"
        :model-value="own.knots"
        :check="checkKnots"
        @update:model-value="replace({ ...own, knots: $event ?? DEFAULT_KNOTS })"
      />
      knots
    </label>
    <div v-else-if="own?.kind === 'merge'" class="stack gap-6 more">
      <LevelMerger
        :column="column.name"
        :model-value="own.groups"
        @update:model-value="replace({ ...own, groups: $event })"
      />
    </div>
    <div v-else-if="own?.kind === 'order'" class="stack gap-6 more">
      <LevelOrder
        :column="column.name"
        :model-value="own.levels"
        @update:model-value="replace({ ...own, levels: $event })"
      />
    </div>
  </div>
</template>

<style scoped>
.choice {
  align-items: flex-start;
}
.choice input {
  margin-top: 3px;
}
.more {
  margin-left: 20px;
}
</style>
