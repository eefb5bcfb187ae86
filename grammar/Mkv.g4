// The syntax of mkv.
//
// The parser does not read the lexer's tokens directly. `Layout` first decides which line ends
// count, and `Keywords` which everyday words act as keywords, so that `start`, `birth` or `match`
// stay free as users' names. They produce the tokens declared here.
grammar Mkv;

tokens {
  END,       // ends a statement
  LINE_END,  // ends a line of a chain or of counts
  CONTINUOUS, COUNTS, MATCH, BY, WHERE,
  STATES, START, REACHABLE, FROM, ABSORBING, BIRTH, DEATH, MATRIX, NORMALIZE, ROUNDED,
  METROPOLIS, BARKER, GIBBS, SWEEP, EMIT, ON, PART, TOGETHER, ACTION,
  NUMBERS    // a long list of plain numbers, with its brackets
}

statement
  : CONTINUOUS? CHAIN NAME parameters? body END   # chainStatement
  | LET NAME '=' expression END                   # letStatement
  | PARAM parameter END                           # paramStatement
  | FN NAME parameters '=' expression END         # fnStatement
  | IMPORT (NAME | STRING) END                    # importStatement
  | USE expression END                            # useStatement
  | ASSERT expression END                         # assertStatement
  | expression END                                # printStatement
  ;

parameters : '(' (parameter (',' parameter)*)? ')' ;
parameter  : NAME ':' type ('=' expression)? ;

type
  : (NAME | CHAIN)                # namedType
  | NAME '(' type ')'             # appliedType
  | '[' type ']'                  # listType
  | '(' type (',' type)+ ')'      # tupleType
  | '{' type '}'                  # setType
  | '{' NAME ':' type (',' NAME ':' type)* '}'  # recordType
  ;

body : '{' line* '}' ;

line
  : STATES operand (',' operand)* (WHERE operand)? LINE_END       # statesLine
  | ACTION NAME IN operand (WHERE operand)? LINE_END              # actionLine
  | START branch (',' branch)* LINE_END                           # startLine
  | REACHABLE FROM operand LINE_END                               # reachableLine
  | LET NAME '=' expression LINE_END                              # letLine
  | ABSORBING operand (',' operand)* LINE_END                     # absorbingLine
  | event? (BIRTH | DEATH) operand LINE_END                       # birthDeathLine
  | MATRIX operand LINE_END                                       # matrixLine
  | (NORMALIZE | ROUNDED) LINE_END                                # scalingLine
  | (METROPOLIS | BARKER | GIBBS SWEEP?) operand LINE_END         # samplerLine
  | EMIT operand LINE_END                                         # emitLine
  | PART NAME ('=' expression | body) LINE_END                    # partLine
  | TOGETHER NAME (',' NAME)* LINE_END                            # togetherLine
  | event? (source=operand (WHEN guard=operand)? | WHEN guard=operand)
    '->' branch (',' branch)* LINE_END                            # ruleLine
  ;

event  : ON NAME ':' ;
branch : target=operand (':' weight=operand)? loop* ;
loop   : FOR NAME (IN | '~') source=expression (IF filter=expression)? ;

// Every query is this one production: the checker knows the names and their clauses.
expression : FIT? operand clause* ;
clause     : NAME operand ;

operand
  : atom                                                   # atomOperand
  | operand '(' arguments? ')'                             # call
  | operand '[' expression (',' expression)* ']'           # index
  | operand '.' NAME                                       # field
  | <assoc=right> operand op='^' operand                   # binary
  | op='-' operand                                         # unary
  | operand op=('*' | '/' | DIV | MOD) operand             # binary
  | operand op=('+' | '-') operand                         # binary
  | operand op=('..' | BY) operand                         # binary
  | operand op=('==' | '!=' | '<' | '<=' | '>' | '>=' | '~=' | IN) operand  # binary
  | op=NOT operand                                         # unary
  | operand op=AND operand                                 # binary
  | operand op=OR operand                                  # binary
  | IF expression THEN expression ELSE operand             # conditional
  ;

atom
  : value=(NAME | NUMBER | STRING | TRUE | FALSE | '?')    # word
  | '(' expression (',' expression)* ')'                   # parentheses
  | '[' (expression (loop+ | (',' expression)*))? ']'      # list
  | NUMBERS                                                # numbers
  | '{' (entry (loop+ | (',' entry)*))? '}'                # braces
  | MATCH operand '{' arm (',' arm)* '}'                   # match
  | COUNTS body                                            # counts
  ;

arguments : entry (loop+ | (',' entry)*) ;
entry     : (DOTS DOT)? key=expression ('=' value=expression)? ;
arm       : (key=operand | ELSE) ':' expression ;

AND : 'and' ;  ASSERT : 'assert' ;  CHAIN : 'chain' ;  DIV : 'div' ;  ELSE : 'else' ;
FALSE : 'false' ;  FIT : 'fit' ;  FN : 'fn' ;  FOR : 'for' ;  IF : 'if' ;  IMPORT : 'import' ;
IN : 'in' ;  LET : 'let' ;  MOD : 'mod' ;  NOT : 'not' ;  OR : 'or' ;  PARAM : 'param' ;
THEN : 'then' ;  TRUE : 'true' ;  USE : 'use' ;  WHEN : 'when' ;

OPEN_PAREN : '(' ;  CLOSE_PAREN : ')' ;  OPEN_BRACKET : '[' ;  CLOSE_BRACKET : ']' ;
OPEN_BRACE : '{' ;  CLOSE_BRACE : '}' ;  COMMA : ',' ;  COLON : ':' ;  SEMICOLON : ';' ;
ARROW : '->' ;  ASSIGN : '=' ;  DOT : '.' ;  DOTS : '..' ;  QUESTION : '?' ;

// Every character beyond ASCII lexes as a letter, and `Tokens` refuses those that are not:
// Unicode's classes in the lexer would slow every start.
NAME   : LETTER (LETTER | [0-9])* ;
NUMBER : (DIGITS ('.' DIGITS)? | '.' DIGITS) ([eE] [+-]? DIGITS)? ;
STRING : '"' (~["\\\r\n] | '\\' ~[\r\n])* '"' ;

NEWLINE : '\r'? '\n' | '\r' ;
SPACE   : [ \t\u00A0\uFEFF]+ -> skip ;
COMMENT : '#' ~[\r\n]* -> skip ;
STRAY   : '**' | '&&' | '||' | '=>' | '//' | . ;

fragment LETTER : [a-zA-Z_\u0080-\u009F\u00A1-\uFEFE\uFF00-\u{10FFFF}] ;
fragment DIGITS : [0-9]+ ('_' [0-9]+)* ;
