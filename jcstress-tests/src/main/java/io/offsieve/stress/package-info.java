/**
 * What the jcstress suites share. Each kind has a package with one class of suites, and each suite makes one claim. A
 * suite whose name starts with {@code BrokenTwin} runs another's actors without a precaution, and must fail.
 */
package io.offsieve.stress;
