import { Stack, Validations } from 'aws-cdk-lib/core';
import type { IConstruct } from 'constructs';

/** Suppresses cdk-nag rules on this construct, with a reason for each rule. */
export function acknowledge(construct: IConstruct, reasons: Readonly<Record<string, string>>): void {
  for (const [rule, reason] of Object.entries(reasons)) {
    Validations.of(construct).acknowledge({ id: `AwsSolutions-${rule}`, reason });
  }
}

type Piece = string | { readonly Ref: string } | { readonly 'Fn::Join': [string, Piece[]] };

/** An ARN in the form that cdk-nag reports it. */
function spelled(piece: Piece): string {
  if (typeof piece === 'string') return piece;
  return 'Ref' in piece ? `<${piece.Ref}>` : piece['Fn::Join'][1].map(spelled).join(piece['Fn::Join'][0]);
}

/** Allows exactly these wildcard resources in the construct's policies. cdk-nag still reports any other. */
export function acknowledgeWildcards(construct: IConstruct, arns: readonly string[], reason: string): void {
  for (const arn of arns) {
    acknowledge(construct, { [`IAM5[Resource::${spelled(Stack.of(construct).resolve(arn) as Piece)}]`]: reason });
  }
}
