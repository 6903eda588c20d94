<script setup lang="ts">
import { computed } from 'vue'
import type { WeightedWord } from '#core/explain/words'
import SignedBar from './SignedBar.vue'
import { alignedFormat } from './terms'

const LISTED = 10

const props = defineProps<{ words: WeightedWord[]; colours: string[] }>()

const largest = computed(() => Math.abs(props.words[0].weight))
const written = computed(() => alignedFormat(Math.max(1, largest.value), true))
</script>

<template>
  <table class="table terms" aria-label="By word">
    <caption class="small muted">
      By word
    </caption>
    <tbody>
      <tr v-for="({ word, weight }, index) in words.slice(0, LISTED)" :key="index">
        <th class="truncate" scope="row" :title="word">{{ word }}</th>
        <td class="number">{{ written(weight) }}</td>
        <td class="bar"><SignedBar :share="weight / largest" :colour="colours[Number(weight > 0)]" /></td>
      </tr>
    </tbody>
  </table>
</template>

<style scoped src="./term-table.css" />
