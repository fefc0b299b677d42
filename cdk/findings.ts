import { Stack, Validations } from 'aws-cdk-lib';
import type { IConstruct } from 'constructs';

/** Tells cdk-nag why findings on this construct are accepted: a reason for each rule. */
export function acknowledge(construct: IConstruct, reasons: Readonly<Record<string, string>>): void {
  for (const [rule, reason] of Object.entries(reasons)) {
    Validations.of(construct).acknowledge({ id: `AwsSolutions-${rule}`, reason });
  }
}

type Piece = string | { readonly Ref: string } | { readonly 'Fn::Join': [string, Piece[]] };

/** An ARN as cdk-nag spells it in a finding. */
function spelled(piece: Piece): string {
  if (typeof piece === 'string') return piece;
  return 'Ref' in piece ? `<${piece.Ref}>` : piece['Fn::Join'][1].map(spelled).join(piece['Fn::Join'][0]);
}

/** Accepts exactly these wildcard resources in the construct's policies. Any other is still a finding. */
export function acknowledgeWildcards(construct: IConstruct, arns: readonly string[], reason: string): void {
  for (const arn of arns) {
    acknowledge(construct, { [`IAM5[Resource::${spelled(Stack.of(construct).resolve(arn) as Piece)}]`]: reason });
  }
}
