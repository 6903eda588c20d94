<script setup lang="ts">
// The summary under a column's name. It shows the type, the distribution, and the counts of distinct and
// missing values, over all rows.
import { computed, watchEffect } from 'vue'
import type { ColumnDescription } from '#contract/library'
import { counted, formatCount } from '#core/phrases'
import { type ColumnType, columnTypes } from '#core/table/table'
import { formatPercent } from '#presentation/numbers'
import MenuButton, { type MenuItem } from '../ui/MenuButton.vue'
import type { Profiles } from './profiles'

const props = defineProps<{
  column: ColumnDescription
  rowCount: number
  profiles: Profiles
  tabindex: number
}>()
const emit = defineEmits<{
  retype: [type: ColumnType | undefined]
  filter: []
  editFormula: []
  rename: []
  remove: []
}>()

watchEffect((onCleanup) => onCleanup(props.profiles.request(props.column.name)))
const profile = computed(() => props.profiles.byColumn.get(props.column.name))
const tallestBar = computed(() => Math.max(1, ...(profile.value?.bars ?? []).map(({ rows }) => rows)))

const removeItem = { label: 'Remove the column', run: () => emit('remove') }

/** Only a column that is read from a file can be read as another type. */
const typeItems = computed(() => {
  const { origin } = props.column
  const items: MenuItem[] = (origin ? columnTypes : []).map((type) => ({
    label: type === 'text' ? 'Read as text' : `Read as a ${type}`,
    disabled: type === props.column.type,
    run: () => emit('retype', type)
  }))
  if (origin?.hasChosenType)
    items.push({ label: 'Detect the type again', run: () => emit('retype', undefined) })
  return [...items, { label: 'Rename…', run: () => emit('rename') }, removeItem]
})

const formulaItems = [{ label: 'Edit the formula…', run: () => emit('editFormula') }, removeItem]

/** The line under the bars shows the minimum and maximum, or else the commonest level and its share. */
const footer = computed(() => {
  if (!profile.value) return null
  const { range, bars } = profile.value
  if (range) {
    const [min, max] = range
    return { left: min, right: max, description: `From ${min} to ${max}` }
  }
  if (bars.length === 0) return null
  const { name, rows } = bars[0]
  const share = formatPercent(rows / props.rowCount, 0)
  return { left: name, right: share, description: `Commonest: ${name}, ${share}` }
})
</script>

<template>
  <div class="summary muted">
    <div class="spread row gap-6">
      <MenuButton
        v-if="column.computed"
        class="type"
        :items="formulaItems"
        :tabindex="tabindex"
        :title="column.computed.text"
        :aria-label="`Formula for ${column.name}: ${column.computed.text}`"
        >formula</MenuButton
      >
      <MenuButton
        v-else
        class="type"
        :items="typeItems"
        :tabindex="tabindex"
        :aria-label="`Type of ${column.name}: ${column.type}`"
        >{{ column.type }}</MenuButton
      >
      <button
        class="link"
        :tabindex="tabindex"
        :aria-label="`Filter by ${column.name}`"
        @click="$emit('filter')"
      >
        Filter
      </button>
    </div>
    <button v-if="profile === null" class="link bars" :tabindex="tabindex" @click="profiles.retry()">
      No summary. Try again
    </button>
    <div v-else class="bars" :class="{ apart: !profile?.range }" aria-hidden="true">
      <span
        v-for="(bar, index) in profile?.bars"
        :key="index"
        :title="`${bar.name}: ${counted(bar.rows, 'row')}`"
      >
        <i v-if="bar.rows > 0" :style="{ height: `${(100 * bar.rows) / tallestBar}%` }" />
      </span>
    </div>
    <div class="spread row gap-6" :title="footer?.description">
      <span v-if="footer" class="visually-hidden">{{ footer.description }}.</span>
      <span class="truncate" aria-hidden="true">{{ footer?.left }}</span>
      <span aria-hidden="true">{{ footer?.right }}</span>
    </div>
    <div class="spread row gap-6">
      <span class="truncate">{{ profile ? `${formatCount(profile.distinct)} distinct` : '' }}</span>
      <span
        :class="{ warn: column.missing > 0 }"
        :title="`${formatPercent(column.missing / rowCount)} of the rows`"
      >
        {{ formatCount(column.missing) }} missing
      </span>
    </div>
  </div>
</template>

<style scoped>
.summary {
  font-size: 11px;
}
.spread {
  justify-content: space-between;
  min-height: 16px;
  white-space: nowrap;
}
.summary :deep(.type) {
  height: 20px;
  padding: 0 6px;
  border: 0;
  border-radius: 4px;
  background: var(--sunken);
  color: var(--text);
}
.summary :deep(.type)::after {
  content: '';
  display: inline-block;
  margin: 0 0 1px 5px;
  border: 3.5px solid transparent;
  border-top-color: var(--muted);
  border-bottom: 0;
}
.bars {
  display: flex;
  gap: 1px;
  height: 30px;
  margin: 6px 0 2px;
  border-bottom: 1px solid var(--line);
}
.bars span {
  display: flex;
  flex: 1;
  align-items: flex-end;
}
.apart {
  gap: 3px;
}
.apart span {
  max-width: 28px;
}
.bars i {
  flex: 1;
  min-height: 1px;
  background: color-mix(in srgb, var(--accent) 55%, var(--surface));
}
.apart i {
  background: color-mix(in srgb, var(--muted) 55%, var(--surface));
}
.bars span:hover i {
  background: var(--accent);
}
</style>
